"""Gives each group its id: that of a row of the table, that of an earlier event, or a new one."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ietool.discover.anchors import Anchor
from ietool.discover.finder import Finder
from ietool.discover.sketch import beginning, fingerprint, sketch
from ietool.discover.survey import Group
from ietool.errors import InputError
from ietool.report.results import Results
from ietool.retrieve.index import Index

type Names = dict[int, str]
"""Ids, by the place of the group."""

_NEARLY = 0.7
_COMPARED = 5
"""The documents of an event that are compared with those of another run."""


def rows_of(
    groups: Sequence[Group], anchors: Mapping[str, Anchor], learned: Container[str]
) -> Names:
    """Each row takes the group that best states its values.

    A row that is learned from also takes those that state them nearly as well. One that is scored
    does not, since joining groups by its values would let them inform their own prediction.
    """
    claims = []
    for at, group in enumerate(groups):
        if found := list(filter(None, map(anchors.get, group.documents))):
            evidence, event = max(found)
            claims.append((evidence, at, event))
    best = {event: evidence for evidence, _, event in sorted(claims)}
    return _one_each(claims) | {
        at: event
        for evidence, at, event in claims
        if event in learned and evidence >= _NEARLY * best[event]
    }


def all_ids(
    groups: Sequence[Group],
    rows: Names,
    *,
    reserved: Iterable[str],
    prefix: str,
    out: Path | None,
    finder: Finder,
    index: Index,
) -> list[str]:
    """`rows` are settled already. No new id is one of those `reserved` for the table."""
    names, taken = dict(rows), set(reserved)
    with suppress(InputError, OSError):  # Results that cannot be read have no ids to keep.
        if out:
            last = _Earlier(Results.open(out), set(rows.values()))
            names |= last.sharing_documents(groups, names)
            names |= last.reported_again(groups, names, finder, index)
            taken |= last.documents.keys()
    for at, group in enumerate(groups):
        if at not in names:
            name = base = f"{prefix}-{group.fingerprints[0][:8]}"
            number = 1
            while name in taken:
                name = f"{base}-{(number := number + 1)}"
            names[at] = name
            taken.add(name)
    return [names[at] for at in range(len(groups))]


class _Earlier:
    """The events of the last run."""

    def __init__(self, results: Results, settled: Container[str]) -> None:
        self.results = results
        self.documents = {e.id: e.documents for e in results if e.id not in settled}

    def sharing_documents(self, groups: Sequence[Group], names: Names) -> Names:
        """Documents are known by content, since an id may be no more than a line's number."""
        event_of = {
            fingerprint(document): event
            for event, ids in self.documents.items()
            for document in self.results.documents(ids)
        }
        claims = [
            (shared, at, event)
            for at, group in enumerate(groups)
            for event, shared in Counter(map(event_of.get, group.fingerprints)).items()
            if event and at not in names
        ]
        return _one_each(claims)

    def reported_again(
        self, groups: Sequence[Group], names: Names, finder: Finder, index: Index
    ) -> Names:
        """For events whose documents have all been edited, or replaced by newer ones."""
        fresh = [at for at in range(len(groups)) if at not in names]
        gone = sorted(self.documents.keys() - names.values())
        if not (fresh and gone):
            return {}
        new = [
            (at, d)
            for at in fresh
            for d in map(beginning, index.documents(_few(groups[at].documents)))
        ]
        old = [
            (e, d)
            for e in gone
            for d in map(beginning, self.results.documents(_few(self.documents[e])))
        ]
        shared = Counter(
            (new[one][0], old[other - len(new)][0])
            for rows in finder.group(sketch([document for _, document in [*new, *old]]))
            for one in rows
            for other in rows
            if one < len(new) <= other
        )
        return _one_each((count, at, event) for (at, event), count in shared.items())


def _few(ids: Sequence[str]) -> Sequence[str]:
    return ids[:: len(ids) // _COMPARED + 1]


def _one_each(claims: Iterable[tuple[float, int, str]]) -> Names:
    """From each claim's strength, group and id, the strongest that use no group or id twice."""
    names: Names = {}
    used: set[str] = set()
    for _, at, name in sorted(claims, key=lambda claim: (-claim[0], *claim[1:])):
        if at not in names and name not in used:
            names[at] = name
            used.add(name)
    return names
