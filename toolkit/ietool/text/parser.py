"""Runs spaCy's tagger, parser and entity recogniser on chosen sentences, never twice on one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import msgspec
import numpy as np

from ietool.arrays import Ints
from ietool.records import Document
from ietool.text import spacy_model
from ietool.text.sentences import Gap
from ietool.text.tokens import Tokens
from ietool.text.words import symbol

CHUNK = 64
"""Sentences parsed together."""


class Parse(msgspec.Struct, array_like=True, frozen=True):
    """One sentence, by spaCy's tokens."""

    offsets: list[int]
    heads: list[int]
    tags: list[str]
    relations: list[str]
    entities: list[tuple[int, int, str]]
    """Character offsets and a label."""


type Parses = dict[str, dict[str, Parse]]
"""By document id, then by sentence."""


class Syntax:
    """What the parser found, by token. Tokens that were not parsed hold zeros."""

    def __init__(self, tokens: Tokens) -> None:
        self.parsed = np.zeros(len(tokens.sentence_start), bool)
        """By sentence."""
        self.head = np.arange(len(tokens), dtype=np.int32)
        self.tag, self.relation, self.label = np.zeros((3, len(tokens)), np.uint32)
        self.entity_start, self.entity_end = np.zeros((2, len(tokens)), np.int32)
        """The span of the entity that holds the token."""
        self.names: dict[int, str] = {}
        """The tags, relations and labels behind the symbols."""

    def record(self, first: int, offsets: Ints, parse: Parse) -> None:
        """`offsets` are those of our tokens, from `first` on, in the sentence that was parsed."""
        ours = slice(first, first + len(offsets))
        theirs = np.searchsorted(parse.offsets, offsets, side="right") - 1
        head_offsets = np.take(parse.offsets, parse.heads)[theirs]
        self.head[ours] = first + np.searchsorted(offsets, head_offsets, side="right") - 1
        self.tag[ours] = np.take(self.symbols(parse.tags), theirs)
        self.relation[ours] = np.take(self.symbols(parse.relations), theirs)
        for begin, finish, label in parse.entities:
            start, end = first + np.searchsorted(offsets, (begin, finish))
            self.label[start:end] = self.symbols([label])[0]
            self.entity_start[start:end], self.entity_end[start:end] = start, end

    def symbols(self, names: list[str]) -> list[int]:
        symbols = [symbol(name) for name in names]
        self.names.update(zip(symbols, names, strict=True))
        return symbols


def parse_sentences(sentences: Sequence[str]) -> list[Parse]:
    return [
        Parse(
            [token.idx for token in doc],
            [token.head.i for token in doc],
            [token.tag_ for token in doc],
            [token.dep_ for token in doc],
            [(entity.start_char, entity.end_char, entity.label_) for entity in doc.ents],
        )
        for doc in spacy_model.load_lean().pipe(sentences, batch_size=CHUNK)
    ]


type Spread = Callable[
    [Callable[[Sequence[str]], list[Parse]], list[list[str]]], Iterable[list[Parse]]
]


@dataclass
class Parser:
    """Holds the parses made so far. `spread` maps a function over chunks, perhaps on workers."""

    parses: Parses = field(default_factory=dict)
    spread: Spread = map
    grown: dict[str, Document] = field(default_factory=dict)
    """The documents that have gained parses."""
    sentences_parsed: int = 0

    def parse(self, tokens: Tokens, sentences: Ints | None = None) -> Syntax:
        """Fill in `tokens.once(Syntax)` for some sentences, or for all."""
        syntax = tokens.once(Syntax)
        asked = np.unique(tokens.sentence[tokens.word != 0] if sentences is None else sentences)
        wanted = [
            (first, tokens.document_of(first), *_rewrite(tokens, first, end))
            for first, end in map(tokens.sentence_span, asked[~syntax.parsed[asked]].tolist())
        ]
        self._complete([(document, text) for _, document, text, _ in wanted])
        for first, document, text, offsets in wanted:
            syntax.record(first, offsets, self.parses[document.id][text])
        syntax.parsed[asked] = True
        return syntax

    def _complete(self, wanted: list[tuple[Document, str]]) -> None:
        missing = [(d, text) for d, text in wanted if text not in self.parses.setdefault(d.id, {})]
        texts = sorted({text for _, text in missing})
        chunks = [texts[at : at + CHUNK] for at in range(0, len(texts), CHUNK)]
        results = (parse for chunk in self.spread(parse_sentences, chunks) for parse in chunk)
        fresh = dict(zip(texts, results, strict=True))
        self.sentences_parsed += len(fresh)
        for document, text in missing:
            self.parses[document.id][text] = fresh[text]
            self.grown[document.id] = document


def _rewrite(tokens: Tokens, first: int, end: int) -> tuple[str, Ints]:
    """A sentence with single spaces, and the offsets of its tokens."""
    spaced = tokens.gap[first:end] != Gap.NONE
    spaced[0] = False
    words = [tokens.words[word] for word in tokens.word[first:end].tolist()]
    pieces = [" " * space + word for space, word in zip(spaced.tolist(), words, strict=True)]
    text = "".join(pieces).encode("utf-8", "replace").decode()  # spaCy fails on lone surrogates.
    return text, np.cumsum([0, *map(len, pieces[:-1])]) + spaced
