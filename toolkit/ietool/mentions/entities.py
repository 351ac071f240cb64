"""Builds the mention table from spaCy's entities, as Reschke et al. (2014) do."""

from collections.abc import Iterator

import numpy as np

from ietool.arrays import Ints
from ietool.mentions.rules import fire_rules, implied
from ietool.mentions.schema import Schema
from ietool.mentions.table import Block, Mentions, tabulate
from ietool.text.parser import Parser
from ietool.text.tokens import Tokens
from ietool.values.protocol import Candidate, Value
from ietool.values.slot_type import SlotType

type Entities = dict[tuple[int, int], str]
"""Labels by span."""


def entity_mentions(schema: Schema, tokens: Tokens, parser: Parser) -> Mentions:
    """Entities that fit no slot form one last family: they are still steps of a sequence."""
    syntax = parser.parse(tokens)
    entities = {
        (start, int(syntax.entity_end[start])): syntax.names[int(syntax.label[start])]
        for start in np.unique(syntax.entity_start[syntax.label != 0]).tolist()
    }
    found = []
    for family in schema.families:
        slot_type = schema.types[family[0]]
        both = (*_listed(slot_type, tokens), *_labelled(slot_type, tokens, entities))
        found.append([*{c[:2]: c for c in both}.values(), *implied(schema, tokens, family)])
    typed = {candidate[:2] for some in found for candidate in some}
    others = [
        Candidate(*span, Value(text := tokens.spell(*span), text), label)
        for span, label in entities.items()
        if span not in typed
    ]
    return fire_rules(tabulate(schema, tokens, [[Block.of(tokens, c)] for c in (*found, others)]))


def spans(mentions: Mentions) -> tuple[Ints, Ints]:
    """The first row of each distinct span, in reading order, and each row's span."""
    span = mentions.start.astype(np.int64) * len(mentions.tokens) + mentions.end
    _, first, of_row = np.unique(span, return_index=True, return_inverse=True)
    return first, of_row


def _labelled(slot_type: SlotType, tokens: Tokens, entities: Entities) -> Iterator[Candidate]:
    """The entities with one of the type's labels. A number keeps the qualifier before it."""
    proposed = [c for c in slot_type.propose(tokens) if not c.derived]
    qualifiers = {(c.end, c.value.key): c.qualifier for c in proposed}
    for (start, end), label in entities.items():
        if label in slot_type.labels:
            article = end - start > 1 and tokens.folded[start] == "the"
            if value := slot_type.read(tokens.spell(start + article, end)):
                yield Candidate(start, end, value, label, qualifiers.get((end, value.key)))


def _listed(slot_type: SlotType, tokens: Tokens) -> Iterator[Candidate]:
    """No entity label stands for a word list or a pattern, so their longest matches count."""
    found = (c for each in slot_type.types if not each.labels for c in each.propose(tokens))
    reach = 0
    for candidate in sorted(found, key=lambda c: (c.start, -c.end)):
        if candidate.start >= reach and not candidate.derived:
            reach = candidate.end
            yield candidate._replace(value=slot_type.aliases.canonical(candidate.value))
