"""Matches the patterns of rules, and triggers, against all tokens at once, with no backtracking."""

from collections.abc import Sequence

import numpy as np

from ielang.plan import Step
from ietool.arrays import Flags, Ints
from ietool.text.tokens import Tokens, word_stem
from ietool.text.words import folded_words, symbol

GAP = 8
"""The most tokens that `...` stands for."""

NOWHERE = -1


def around(tokens: Tokens, pattern: Sequence[Step], start: Ints, end: Ints) -> Flags:
    """Which of the spans can stand for the pattern's `@`."""
    middle = next(place for place, step in enumerate(pattern) if step.kind == "candidate")
    before = _walk(tokens, pattern[:middle], forward=True)[start]
    after = _walk(tokens, pattern[:middle:-1], forward=False)[end]
    return _inside(tokens, before, end) & _inside(tokens, start, after)


def spans(tokens: Tokens, pattern: Sequence[Step]) -> list[tuple[int, int]]:
    """Where a pattern without `@` matches: the longest match from each start."""
    begun = _walk(tokens, pattern, forward=True)
    ends = np.arange(len(begun))
    found = _inside(tokens, begun, ends) & (begun < ends)
    return list(dict(zip(begun[found].tolist(), ends[found].tolist(), strict=True)).items())


def find_triggers(tokens: Tokens, triggers: Sequence[str]) -> Ints:
    """The tokens at which a trigger starts, in any of its regular forms."""
    found = tokens.recall(
        lambda: {"starts": _starts(tokens, triggers)}, reads=lambda: ("triggers", list(triggers))
    )
    return np.asarray(found["starts"])


def count_triggers(tokens: Tokens, triggers: Sequence[str]) -> Ints:
    """By case: how often its documents have one of the triggers."""
    return np.bincount(tokens.case[find_triggers(tokens, triggers)], minlength=len(tokens.cases))


def _starts(tokens: Tokens, triggers: Sequence[str]) -> Ints:
    phrases = list(filter(None, map(folded_words, triggers)))
    starts = np.flatnonzero(np.isin(tokens.stem, [symbol(word_stem(p[0])) for p in phrases]))
    found = np.zeros(len(starts), bool)
    for words in phrases:
        steps = (_is_form(tokens, (starts + at) % len(tokens), w) for at, w in enumerate(words))
        found |= np.logical_and.reduce(list(steps))
    return starts[found]


def _is_form(tokens: Tokens, places: Ints, word: str) -> Flags:
    """A stem drops a final "e", but "cut" and "cuts" are no forms of "cute"."""
    others = [symbol(word[:-1] + ending) for ending in ("", "s") if word.endswith("e")]
    same_stem = tokens.stem[places] == symbol(word_stem(word))
    return np.asarray(same_stem & ~np.isin(tokens.lower[places], others))


def _inside(tokens: Tokens, start: Ints, end: Ints) -> Flags:
    together = tokens.sentence[start] == tokens.sentence[end - 1]
    return np.asarray((start != NOWHERE) & (end != NOWHERE) & together)


def _walk(tokens: Tokens, steps: Sequence[Step], *, forward: bool) -> Ints:
    """For each position between tokens, where the shortest match that arrives there set out."""
    origin: Ints = np.arange(len(tokens), dtype=np.int32)
    for step in steps:
        reached = origin.copy() if step.optional else np.full_like(origin, NOWHERE)
        if step.kind == "gap":
            here = np.flatnonzero(origin[GAP:-GAP] != NOWHERE) + GAP
            for width in range(GAP, -1, -1):
                reached[here + width if forward else here - width] = origin[here]
        else:
            found = np.array(list(tokens.find(step.phrases)), np.int64).reshape(-1, 2).T
            source, target = found if forward else found[::-1]
            # Optional words in the sentence before must not spoil a match that omits them.
            harmless = tokens.sentence[target] == tokens.sentence[target - 1]
            live = (origin[source] != NOWHERE) & (harmless | (reached[target] == NOWHERE))
            reached[target[live]] = origin[source[live]]
        origin = reached
    return origin
