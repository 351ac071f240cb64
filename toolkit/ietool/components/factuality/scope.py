"""Factuality with no parse and no training: the cues of `cues.toml`, and how far each reaches."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import NamedTuple

from ietool.text.english import ARTICLES, MONTHS, PREPOSITIONS

CERTAIN = 3.0

_WORD = re.compile(r"\w+(?:['.,]\w+)*|'\w+|[^\w\s]")
_FARTHEST = 200
"""Characters on each side of a span that are searched for cues."""
_PHRASE, _SUBJECT = 3, 8
"""The most words in a short phrase, and between a subject's start and its verb."""
_DEGREES = frozenset("many much few high low far".split())
_PRESUPPOSING = frozenset("and that its their his her".split())
_ENDS_SUBJECT = frozenset(', . ! ? " to that if i we you he she it they'.split())


class Cue(NamedTuple):
    name: str
    factor: float
    negated: float
    reach: str = "clause"
    needs: frozenset[str] = frozenset()


_NEGATION = Cue("negation", -1.0, 1.0)


@dataclass(frozen=True)
class _Lexicon:
    phrases: dict[str, list[tuple[list[str], Cue | None]]]
    """By first word, longest first: the other words, and the cue if the phrase is one."""
    boundaries: frozenset[str]
    auxiliaries: frozenset[str]


def rate(text: str, start: int, end: int) -> float:
    """The factuality of the predicate that governs the span, or that the span is."""
    rating = CERTAIN
    for _, factor in cues_over(text, start, end):
        rating *= factor
    return rating or 0.0  # Never -0.0.


def cues_over(text: str, start: int, end: int) -> list[tuple[str, float]]:
    """The name and factor of each cue that has the span in its scope, innermost first."""
    before, after = _words(text[max(start - _FARTHEST, 0) : start]), text[end : end + _FARTHEST]
    words = [*before, "", *_words(after)]
    at, cues = len(before), _cues(words)
    found = [*_following(words, cues, at), *_preceding(words, cues, at)] if cues else []
    if not found and words[-1] == "?" and "." not in words[at:]:
        return [("question", 0.0)]
    return list(_composed(found, cues))


def _words(text: str) -> list[str]:
    """In lower case, but for a month that is spelt like a cue."""
    text = _month().sub("month", text.replace("’", "'"))
    return _WORD.findall(text.lower())


@cache
def _month() -> re.Pattern[str]:
    months = "|".join(month.title() for month in MONTHS if month in _lexicon().phrases)
    return re.compile(rf"(?:{months}|Will(?= [A-Z]))\b")


def _cues(words: list[str]) -> dict[int, Cue]:
    """Each cue, at its last word."""
    phrases, cues, taken = _lexicon().phrases, {}, 0
    for at in [at for at, word in enumerate(words) if word in phrases]:
        for rest, cue in phrases[words[at]] if at >= taken else ():
            end = at + 1 + len(rest)
            unmet = cue and cue.needs and cue.needs.isdisjoint(words[end : end + 2])
            if words[at + 1 : end] == rest and not unmet:
                taken = end
                if cue:
                    cues[end - 1] = cue
                break
    return cues


def _preceding(words: list[str], cues: dict[int, Cue], span: int) -> Iterator[int]:
    """Walks left to the start of the clause, and on into any clause that embeds it."""
    boundaries = _lexicon().boundaries
    negatable = True
    for at in range(span - 1, -1, -1):
        word, cue = words[at], cues.get(at)
        if cue is _NEGATION:
            # "No" denies its own noun; "not" denies its verb's objects too.
            if negatable and span - at <= (_PHRASE if word == "no" else 2 * _PHRASE):
                yield at
        elif cue:
            if cue.reach != "phrase" or (negatable and span - at <= _PHRASE):
                if cue.factor == 1 and cue.negated != -1 and not _negator(cues, at):
                    continue  # It passes its own factuality on: "if they say that 40 died".
                yield at
                negatable = False
        elif word in boundaries or word in (".", "!", "?", ","):
            if not (word == "as" and _DEGREES & {words[at - 1], words[at + 1]}):
                return
        elif word == "and" and not _lexicon().auxiliaries.isdisjoint(words[at + 1 : span + 3]):
            return
        elif word in _PRESUPPOSING or words[at : at + 2] == ["of", "the"]:
            negatable = False  # In "none of the 40 lived", the 40 are not in doubt.
        elif word in PREPOSITIONS and word not in ("to", "of") and span - at > 1:
            negatable = False


def _following(words: list[str], cues: dict[int, Cue], span: int) -> list[int]:
    """The cues among the verbs of which the span is the subject, and in a trailing report."""
    lexicon, found, in_verb = _lexicon(), [], False
    for at in range(span + 1, len(words)):
        word, cue = words[at], cues.get(at)
        if cue and cue.reach in ("clause", "report"):
            if cue is _NEGATION and not in_verb and "'" not in word and word != "never":
                break
            found.append(at)
            in_verb = True
        elif word in lexicon.auxiliaries or (found and word == "to"):
            in_verb = True
        elif (
            in_verb
            or word in lexicon.boundaries
            or word in _ENDS_SUBJECT
            or at - span > _SUBJECT
            or word.endswith("ed")
            or (word in ARTICLES and at == span + 1)
        ):
            break
    tail = _trailing_clause(words, span)
    found += [at for at in tail if at in cues and cues[at].reach == "report" and at not in found]
    return found[::-1]


def _trailing_clause(words: list[str], span: int) -> range:
    """The last few words after a comma, if they only say who thinks so."""
    end = next((at for at in range(span, len(words)) if words[at] in (".", "!", "?")), len(words))
    comma = next((at for at in range(end - 1, span, -1) if words[at] == ","), end)
    tail = words[comma + 1 : end]
    cited = tail[:1] == ["according"] or (0 < len(tail) <= 4 and tail[-1] in _lexicon().phrases)
    return range(comma + 1, end) if cited else range(0)


def _negator(cues: dict[int, Cue], at: int) -> int | None:
    """Where the negation of the cue at `at` stands, plus one so that it is never zero."""
    for near in range(at - 1, max(at - _PHRASE, 0) - 1, -1):
        if near in cues:
            return near + 1 if cues[near] is _NEGATION else None
    return None


def _composed(found: Sequence[int], cues: dict[int, Cue]) -> Iterator[tuple[str, float]]:
    """A negated cue and its negation count as one, and "could not" as "not could"."""
    used = set[int]()
    for at in found:
        cue = cues[at]
        if at in used:
            continue
        if cue is _NEGATION:
            modal = at - 1 in found and cues[at - 1].reach == "clause"
            used.add(at - 1 if modal else at)
            yield (f"{cues[at - 1].name} not", cues[at - 1].negated) if modal else ("not", -1.0)
        elif negator := _negator(cues, at):
            used.update((negator - 1, negator - 2))
            yield f"not {cue.name}", cue.negated
        elif cue.factor != 1:
            yield cue.name, cue.factor


@cache
def _lexicon() -> _Lexicon:
    data = tomllib.loads((resources.files(__package__) / "cues.toml").read_text(encoding="utf-8"))
    groups: list[tuple[str, Cue | None]] = [(data["negations"], _NEGATION), (data["neutral"], None)]
    for entry in data["cue"]:
        words, needs = entry.pop("words"), frozenset(entry.pop("needs", "").split())
        groups.append((words, Cue(**entry, needs=needs)))
    listed = [(phrase.split("_"), cue) for words, cue in groups for phrase in words.split()]
    phrases: dict[str, list[tuple[list[str], Cue | None]]] = {}
    for (first, *rest), cue in sorted(listed, key=lambda pair: -len(pair[0])):
        phrases.setdefault(first, []).append((rest, cue))
    closed = (frozenset(data[name].split()) for name in ("boundaries", "auxiliaries"))
    return _Lexicon(phrases, *closed)


def word_classes() -> dict[str, str]:
    """The name of the cue that each single word is."""
    entries = _lexicon().phrases.items()
    return {word: cue.name for word, uses in entries for rest, cue in uses if cue and not rest}
