"""spaCy's analysis of records, as arrays that line up with the pipeline's own tokens."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ietool.arrays import Flags, Floats, Ids, Ints
from ietool.components import parses
from ietool.components.standoff import Record
from ietool.runtime.progress import Progress, silent
from ietool.text import spacy_model
from ietool.text.tokens import Tokens

_ATTRIBUTES = "IDX HEAD LOWER LEMMA TAG POS DEP ENT_TYPE ENT_IOB ORTH".split()
_REACH = 200


@dataclass(frozen=True)
class Grammar:
    """Arrays by node of the parse. Node 0 is nothing, and is the head of every root."""

    node: Ints
    """For each of our tokens, the node that holds its first letter."""
    head: Ints
    word: Ids
    lemma: Ids
    tag: Ids
    pos: Ids
    dep: Ids
    entity: Ids
    boundary: Ids
    verbal: Flags
    context: Floats
    """What spaCy's tagger and parser saw of the word in its context."""
    vectors: Floats
    vector_row: Ints
    relations: dict[str, int]

    def child(self, *relations: str) -> Ints:
        """Each node's first dependent by one of the relations."""
        wanted = np.isin(self.dep, [self.relations.get(name, -1) for name in relations])
        found = np.zeros(len(self.head), np.int64)
        children = np.flatnonzero(wanted & (self.head > 0))[::-1]
        found[self.head[children]] = children
        return found

    def top(self, start: int, end: int) -> int:
        """The first of these tokens whose head is none of the others."""
        nodes = self.node[start:end].tolist()
        return start + next((i for i, n in enumerate(nodes) if self.head[n] not in nodes), 0)

    def verb_over(self, token: int) -> int:
        """The first token of the nearest verb at or above this token, or of its root."""
        node = self.node[token]
        while self.head[node] and not self.verbal[node]:
            node = self.head[node]
        first = max(token - _REACH, 0)
        found = np.flatnonzero(self.node[first : token + _REACH] == node)
        return first + int(found[0]) if len(found) else token


def analyse(tokens: Tokens, records: Sequence[Record], *, progress: Progress = silent) -> Grammar:
    docs = parses.parse(records, progress=progress)
    nlp = spacy_model.load()
    vocab = nlp.vocab
    tables = [doc.to_array([*_ATTRIBUTES]).reshape(-1, len(_ATTRIBUTES)) for doc in docs]
    table = np.vstack([np.zeros((1, len(_ATTRIBUTES)), np.uint64), *tables])
    offsets = np.repeat([-1, *tokens.passage_offset[:-1]], [1, *map(len, docs)])
    start, step = table[:, 0].astype(np.int64) + offsets, table[:, 1].astype(np.int64)
    node = np.where(tokens.passage >= 0, start.searchsorted(tokens.start, "right") - 1, 0)
    head = np.where(step != 0, np.arange(len(step)) + step, 0)
    word, lemma, tag, pos, dep, entity, boundary = (table[:, 2:-1].T + 1).astype(np.uint32)
    relations = {name: (vocab.strings[name] + 1) % 2**32 for name in nlp.pipe_labels["parser"]}

    width = nlp("word").tensor.shape[1]
    context = np.vstack([np.zeros((1, width), np.float16), *(d.tensor for d in docs if len(d))])
    vectors = np.pad(np.asarray(vocab.vectors.data), ((1, 0), (0, 0)))
    rows = vocab.vectors.key2row
    written = [rows.get(a, rows.get(b, -1)) for a, b in table[:, [-1, 2]].tolist()]
    verbal = np.isin(table[:, 5], [vocab.strings["VERB"], vocab.strings["AUX"]])
    row = np.array(written) + 1
    return Grammar(
        node,
        head,
        word,
        lemma,
        tag,
        pos,
        dep,
        entity,
        boundary,
        verbal,
        context,
        vectors,
        row,
        relations,
    )
