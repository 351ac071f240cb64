"""Mines wordings from the text: triggers, and `imply` rules for values that go unstated."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from scipy.special import bdtrc

from ietool.discover.triggers import learn_triggers
from ietool.draft.outline import Declaration, Remark, wrapped
from ietool.draft.sample import Sample
from ietool.text.english import FUNCTION_WORDS
from ietool.text.patterns import GAP
from ietool.text.quoting import quote
from ietool.text.tokens import Tokens

MOST_TRIGGERS = 6
MOST_PATTERNS = 12
FLUKES = 3
"""How many of all the wordings tried would pass by luck, at most."""
LUCK_OF_QUANTIFIERS = 0.05
"""Few wordings have a quantifier, and they are how English says "zero", so less proof will do."""

_QUANTIFIERS = frozenset("no none nobody not never without all everyone everybody both".split())

type Pattern = tuple[str, ...]
"""Phrases, with a gap between each and the next."""


def triggers(sample: Sample) -> Iterator[Remark]:
    events = [case.event for case in sample.cases]
    learned = learn_triggers(sample.tokens, np.arange(len(events)), events)
    if words := list(filter(str.isalpha, learned))[:MOST_TRIGGERS]:
        note = "These words are far more common around the table's values than in other news."
        yield Remark(note, (wrapped("triggers", map(quote, words)),))


def implications(slots: Sequence[Declaration], sample: Sample) -> Iterator[Remark]:
    for slot in slots:
        cells = {case: cell[0][0] for case, cell in enumerate(sample.cells(slot.name)) if cell}
        for value in _unstated(slot, cells, sample):
            having = {case for case, text in cells.items() if text == value}
            if chosen := _cover(sample.tokens.once(_wordings), having, set(cells)):
                fired = set().union(*chosen.values())
                note = (
                    f"Of the {len(fired)} rows tried whose text has one of these, "
                    f"{len(fired & having)} have this value. Delete any that is a coincidence."
                )
                head = f"imply {slot.name} = {value if value.isdecimal() else quote(value)} :"
                patterns = (" ... ".join(map(quote, pattern)) for pattern in chosen)
                yield Remark(note, (wrapped(head, patterns),))


def _unstated(slot: Declaration, cells: dict[int, str], sample: Sample) -> Iterator[str]:
    """Zero, or the common values of a column of categories that are not simply copied."""
    rows = Counter(cells.values())
    if (
        slot.type.startswith("count")
        and "default 0" not in slot.options
        and 0 < rows["0"] < len(cells)
    ):
        yield "0"
    if slot.type.endswith("known") and not slot.many:
        for value, times in rows.most_common(6):
            if max(5, 0.05 * len(cells)) <= times < len(cells):
                having = {case for case, text in cells.items() if text == value}
                stated = {int(sample.tokens.case[at]) for at, _ in sample.tokens.find([value])}
                if len(having & stated) < 0.6 * times:
                    yield value


def _cover(
    wordings: dict[Pattern, set[int]], having: set[int], known: set[int]
) -> dict[Pattern, set[int]]:
    """Greedily, the precise wordings that reach the most rows which no earlier one has reached."""
    usual = len(having) / len(known)

    @cache
    def luck(right: int, fired: int) -> float:
        return float(bdtrc(right - 1, fired, usual))

    precise = {}
    for pattern, cases in wordings.items():
        right, fired = len(cases & having), len(cases & known)
        quantified = not _QUANTIFIERS.isdisjoint(pattern[0].split())
        if right >= max(4, (0.7 + 0.28 * usual) * fired) and luck(right, fired) <= (
            LUCK_OF_QUANTIFIERS if quantified else FLUKES / max(len(wordings), 1000)
        ):
            precise[pattern] = cases & known

    chosen: dict[Pattern, set[int]] = {}
    left = set(having)

    def merit(pattern: Pattern) -> tuple[int, int, Pattern]:
        cases = precise[pattern]
        return len(cases & left) - 2 * len(cases - having), len(" ".join(pattern)), pattern

    while precise and len(chosen) < MOST_PATTERNS:
        best = max(precise, key=merit)
        if merit(best)[0] < max(2, 0.01 * len(having)):
            break
        chosen[best] = precise.pop(best)
        left -= chosen[best]
    return chosen


def _wordings(tokens: Tokens) -> dict[Pattern, set[int]]:
    """The cases that have each run of up to three words, and each quantifier with a later word."""
    # Names say which event it is, not what happened in it. Abbreviations may say either.
    name = tokens.where(lambda word: word.istitle() and word.isalpha())
    name &= (tokens.sentence == np.roll(tokens.sentence, 1)) & ~tokens.shouting
    usable = tokens.where(lambda word: word[:1].isalpha()) & ~name
    content = (usable & ~tokens.among(FUNCTION_WORDS)).tolist()
    words, case, sentence = tokens.folded, tokens.case.tolist(), tokens.sentence.tolist()
    found: dict[Pattern, set[int]] = defaultdict(set)
    for start in np.flatnonzero(content).tolist():
        for last in range(start, start + 3):
            if not usable[last] or sentence[last] != sentence[start]:
                break
            if content[last] or last == start + 1:
                found[" ".join(words[start : last + 1]),].add(case[start])
        if words[start] in _QUANTIFIERS:
            for last in range(start + 2, start + GAP + 2):
                if content[last] and sentence[last] == sentence[start]:
                    found[words[start], words[last]].add(case[start])
    return {pattern: cases for pattern, cases in found.items() if len(cases) >= 4}
