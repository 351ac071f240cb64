"""Shares out a document that serves several events: each passage goes to the nearest key."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from ietool.records import Document, Excerpt
from ietool.retrieve.phrases import Haystack, Span
from ietool.text.english import ABBREVIATIONS

type Owners = frozenset[str]

_BREAK = re.compile(r"""[.!?…]["'”’)]*(?:\[\d+\])*\s+|[。！？]\s*|\n\s*\n\s*|\n(?=[-*•] )""")
_LAST_WORD = re.compile(r"\w*$")
_CLAUSE = re.compile(r";\s+|,\s+(?=(?:while|whereas|but)\b)|(?<!and)(?<!with)\n\Z", re.IGNORECASE)


def share(document: Document, phrases: Mapping[str, Sequence[str]]) -> dict[str, Excerpt]:
    """Each event's part of a document, given the phrases through which each found it.

    A sentence with no key goes with the last key before it in its paragraph, or else the first one
    after it there, or else the last one before the paragraph.
    """
    heading = len(document.title) + 2
    haystack = Haystack(document.title, document.text)
    anchors = _anchors(haystack, phrases)
    if len(set(anchors.values())) < 2:
        return {event: Excerpt(document) for event in phrases}
    in_title = frozenset().union(*(own for (start, _), own in anchors.items() if start < heading))
    in_text = {(s - heading, e - heading): own for (s, e), own in anchors.items() if s >= heading}
    opening = in_title or next(iter(in_text.values()))

    ranges: dict[str, list[Span]] = defaultdict(list)
    for (start, end), owners in _assign(document.text, in_text, opening):
        for event in owners:
            own = ranges[event]
            own.append((own.pop()[0] if own and own[-1][1] == start else start, end))
    anchored = frozenset().union(*anchors.values())
    whole = [(0, len(document.text))]
    return {
        event: Excerpt(
            document, None if ranges[event] == whole else tuple(ranges[event]), event in opening
        )
        if event in anchored
        else Excerpt(document)
        for event in phrases
    }


def _anchors(haystack: Haystack, phrases: Mapping[str, Sequence[str]]) -> dict[Span, Owners]:
    """The hits that best tell each event from the others, in order: not a town that all share."""
    spans = {phrase: haystack.spans(phrase) for phrase in set().union(*phrases.values())}
    hits = {event: {s for phrase in own for s in spans[phrase]} for event, own in phrases.items()}
    owners: dict[Span, set[str]] = defaultdict(set)
    for event, own in hits.items():
        for span in own:
            owners[span].add(event)
    telling: set[Span] = set()
    for own in hits.values():
        fewest = min((len(owners[span]) for span in own), default=0)
        telling.update(span for span in own if len(owners[span]) == fewest)
    return {span: frozenset(owners[span]) for span in sorted(telling)}


def _assign(
    text: str, anchors: dict[Span, Owners], current: Owners
) -> Iterator[tuple[Span, Owners]]:
    spans = list(anchors)
    starts = [start for start, _ in spans]

    def within(start: int, end: int) -> list[Span]:
        return spans[bisect_left(starts, start) : bisect_left(starts, end)]

    def is_free(cut: int) -> bool:
        before = bisect_right(starts, cut - 1)
        return not before or spans[before - 1][1] <= cut

    breaks = [found for found in _BREAK.finditer(text) if _ends(found) and is_free(found.end())]
    paragraphs = [found.end() for found in breaks if "\n" in found[0]]
    cuts = [found.end() for found in breaks]
    # "A lost 8; B lost 20" is cut in two, while "A and B collided" is about both.
    for one, other in pairwise(spans):
        between = bisect_left(cuts, one[1]), bisect_right(cuts, other[0])
        if anchors[one] != anchors[other] and between[0] == between[1]:
            clauses = list(_CLAUSE.finditer(text, one[1], other[0]))
            cuts[between[0] : between[0]] = [found.end() for found in clauses[-1:]]

    ends = dict(pairwise([0, *paragraphs, len(text)]))
    for start, end in pairwise(sorted({0, *cuts, len(text)})):
        if start in ends and (ahead := within(start, ends[start])):
            current = anchors[ahead[0]]
        if here := within(start, end):
            current = frozenset().union(*(anchors[span] for span in here))
        yield (start, end), current


def _ends(found: re.Match[str]) -> bool:
    """Whether a break ends a sentence, and does not just follow an initial or an abbreviation."""
    if found[0][0] != "." or found[0].count("\n") > 1:
        return True
    before = _LAST_WORD.search(found.string[max(0, found.start() - 8) : found.start()])
    word = before[0].lower() if before else ""
    return word not in ABBREVIATIONS and not (len(word) == 1 and word.isalpha())
