"""Describes each option by the numbers that the ranker's trees split on."""

from itertools import pairwise

import numpy as np

from ietool.arrays import Flags, Floats, Ints, distinct, highest, ranks, run_starts
from ietool.features.cheap import same_value
from ietool.fill.protocol import Option
from ietool.mentions.table import Mentions
from ietool.text.lexicon import lexicon
from ietool.text.parser import Syntax
from ietool.text.words import symbol

NOTED = ("best", "own", "pooled", "default", "support", "conflict", "narrower", "doubt")
_SOURCES = {"text": 0, "derived": 1, "default": 2}
_QUALIFIERS = {None: 0, "at least": 1, "about": 2, "up to": 3}


def signals(options: list[Option], mentions: Mentions, scores: Floats, topics: Floats) -> Floats:
    """One row an option. The first column is its slot, and the second its confidence so far."""
    own = np.array(
        [
            (
                *(
                    o.slot,
                    o.confidence,
                    o.case,
                    np.nan if o.value.number is None else o.value.number,
                ),
                *(_SOURCES[o.source], _QUALIFIERS.get(o.qualifier, 4), o.value.breadth),
                *(o.value.key.count(" "), *(o.signals.get(name, 0.0) for name in NOTED)),
            )
            for o in options
        ]
    ).T
    slot, confidence, case, number = own[0].astype(int), own[1], own[2].astype(int), own[3]
    columns = [
        *own[:2],
        *own[3:],
        topics[case, slot],
        *topics[case].T,
        *_rivals(options, case, slot, confidence, number, topics.shape),
        *_in_table(options, mentions),
        *_evidence(options, mentions, scores, case),
    ]
    return np.stack(columns, axis=1).astype(np.float32)


def _rivals(
    options: list[Option],
    case: Ints,
    slot: Ints,
    confidence: Floats,
    number: Floats,
    shape: tuple[int, ...],
) -> list[Floats | Ints]:
    """How an option stands in its own slot, and what the case's other slots hold."""
    cell, size = case * shape[1] + slot, shape[0] * shape[1]
    rank = ranks(cell, confidence)
    best, total = highest(cell, confidence, size), np.bincount(cell, confidence, size)
    runner_up = highest(cell, confidence * (rank > 0), size)
    leader = np.full(size, np.nan)
    leader[cell[rank == 0]] = number[rank == 0]

    by_size = np.lexsort((number, cell))
    below = np.empty(len(cell))
    running = np.cumsum(confidence[by_size]) - confidence[by_size]
    below[by_size] = running - np.maximum.accumulate(running * run_starts(cell[by_size]))

    keys: dict[tuple[int, str], int] = {}
    value = np.array([keys.setdefault((o.case, o.value.key), len(keys)) for o in options])
    claims = np.zeros((len(keys), shape[1]))
    claims[value, slot] = confidence
    serious: Floats = np.where(confidence > 0.05, np.nan_to_num(number), np.nan)
    return [
        rank,
        confidence - np.where(rank > 0, best[cell], runner_up[cell]),
        total[cell],
        np.where(np.isnan(number), np.nan, below.round(4)),
        number - leader[cell],
        number / np.maximum(leader[cell], 1),
        *(number / _extreme(cell, serious, sign).clip(min=1) for sign in (1, -1)),
        (claims[value].sum(axis=1) - confidence).round(4),
        *_overlaps(options, cell),
        *total.reshape(shape)[case].T,
        *leader.reshape(shape)[case].T,
        *(number[:, None] - leader.reshape(shape)[case]).T,
    ]


def _extreme(cell: Ints, numbers: Floats, sign: int) -> Floats:
    """By option: the largest number in its cell, or the smallest if `sign` is -1."""
    signed: Floats = np.where(np.isnan(numbers), -np.inf, sign * numbers)
    return sign * highest(cell, signed, int(cell.max()) + 1, -1e30)[cell]


def _in_table(options: list[Option], mentions: Mentions) -> list[Flags]:
    """Whether other rows hold the value. An exact count would give away the row's own."""
    types, cases = mentions.schema.types, mentions.tokens.cases
    rows = np.array(
        [types[o.slot].table.rows_with(o.value.key, cases[o.case].event) for o in options]
    )
    return [rows >= 1, rows >= 6]


def _overlaps(options: list[Option], cell: Ints) -> Floats:
    """The confidence of the names in the same slot that contain this one, and that it contains."""
    found = np.zeros((2, len(options)))
    edges = [*np.flatnonzero(run_starts(cell)).tolist(), len(cell)]
    keys = [f" {option.value.key} " for option in options]
    for first, end in pairwise(edges):
        for short in range(first, end) if options[first].value.number is None else ():
            for long in range(first, end):
                if short != long and keys[short] in keys[long]:
                    found[0, short] += options[long].confidence
                    found[1, long] += options[short].confidence
    return found


def _evidence(
    options: list[Option], mentions: Mentions, scores: Floats, case: Ints
) -> list[Floats | Ints]:
    """Where and how often the text states an option. A default has none of these."""
    tokens, size = mentions.tokens, len(options)
    documents = np.array([len(each.excerpts) for each in tokens.cases])[case]
    length = np.bincount(tokens.case + 1, minlength=len(tokens.cases) + 1)[case + 1]
    counts = np.array([len(option.rows) for option in options])
    owner = np.repeat(np.arange(size), counts)
    rows = np.array([row for option in options for row in option.rows], np.int64)
    start = mentions.start[rows]
    excerpt = tokens.excerpt[start]
    voters = distinct(owner * (documents.max() + 1) + excerpt) // (documents.max() + 1)
    votes = np.bincount(voters, minlength=size)

    best = rows[run_starts(owner)]
    first, last = mentions.start[best], mentions.end[best] - 1
    syntax, same = tokens.once(Syntax), same_value(mentions)
    exact = (syntax.entity_start[first] == first) & (syntax.entity_end[first] == last + 1)
    sentence = tokens.place[start]
    labels = [[symbol(label) for label in each.labels] for each in mentions.schema.types]
    stated = (option for option in options if option.rows)
    labelled = [
        found in labels[o.slot]
        for o, found in zip(stated, syntax.label[last].tolist(), strict=True)
    ]
    of_best = [
        np.bincount(same)[same[best]],
        sentence[run_starts(owner)],
        np.where(syntax.parsed[mentions.sentence[best]], exact, np.nan),
        np.where(syntax.label[last] > 0, labelled, np.nan),
        tokens.shouting[first],
        tokens.paragraph[first],
        (first - tokens.document_bounds[0][first]) / np.subtract(*tokens.document_bounds)[first],
        *(
            np.bincount(mentions.sentence, column)[mentions.sentence[best]] - column[best]
            for column in scores.T
        ),
        mentions.rules[best].any(axis=1),
        *lexicon().vectors[tokens.vector_row[last], :4].T,
    ]
    spread = np.full((len(of_best), size), np.nan)
    spread[:, counts > 0] = of_best
    return [
        *(documents, length, counts, votes, np.asarray(votes / documents)),
        *spread,
        -highest(owner, -sentence, size, -999),
        -highest(owner, -tokens.paragraph[start], size, -999),
        highest(owner, tokens.paragraph[start], size),
        highest(owner, tokens.in_title[start], size),
        documents - highest(owner, excerpt, size),
    ]
