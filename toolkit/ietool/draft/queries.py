"""Learns a `mentioning` query when nothing says which documents belong to which row.

A document is taken to be about a row if it shares more of the row's rare values than any document
would by chance. The query is the one that best finds those documents from the fewest columns.
"""

import datetime
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ietool.draft.columns import Column, is_date
from ietool.draft.links import Link
from ietool.draft.sample import spread
from ietool.read.cells import notation_of
from ietool.read.dates import read_date
from ietool.retrieve.index import Index
from ietool.text.english import FUNCTION_WORDS, MONTHS
from ietool.text.quoting import quote

ROWS = 80
COLUMN_COST = 0.05
"""The F1 that a column must add, since one that the query reads cannot be filled."""
WINDOWS = ((0, 7), (0, 30), (7, 7), (0, 365), (30, 30))
"""Days before and after."""

type Hit = tuple[int, str]
"""A row and a document."""


@dataclass(frozen=True)
class _Term:
    """A phrase with one hole, or several joined by `and`."""

    text: str
    columns: frozenset[str]
    hits: frozenset[Hit]


@dataclass(frozen=True)
class _Window:
    text: str
    columns: frozenset[str]
    outside: frozenset[Hit]


class _Search:
    def __init__(self, columns: Sequence[Column], index: Index, days: Counter[datetime.date]):
        self.columns, self.index, self.days = columns, index, days
        self.rows = spread(range(len(columns[0].cells)), ROWS)
        self.dates: dict[str, datetime.date | None] = {}
        self.evidence: dict[Hit, dict[str, float]] = {}
        """By column: how surprising it is that the document has the row's value."""

    def term(self, column: Column, label: str = "") -> _Term:
        hits = set()
        for row in self.rows:
            for text in (text for names in column.cells[row] for text in names):
                hits |= self.weigh(row, column, f"{label} {text}")
                if "," in text and column.shape == "name":
                    self.weigh(row, column, text.split(",")[0])
        text = quote(f"{label} {{{column.name}}}") if label else column.name
        return _Term(text, frozenset({column.name}), frozenset(hits))

    def weigh(self, row: int, column: Column, phrase: str) -> set[Hit]:
        found = self.index.candidates(phrase)
        self.dates.update(found)
        for name in found:
            self._note((row, name), column, len(found))
        return {(row, name) for name in found}

    def label(self, column: Column) -> str | None:
        """The capitalised word that most often comes before the value, as in "Route 9"."""
        likeliest: dict[int, list[str]] = {}
        for row, name in sorted(self.evidence, key=lambda hit: (-self._surprise(hit), hit)):
            if column.name in self.evidence[row, name]:
                likeliest.setdefault(row, []).append(name)
        before = Counter[str]()
        for row, names in likeliest.items():
            pattern = rf"\b([A-Z][a-z]+)\s+#?{re.escape(column.cells[row][0][0])}(?![\w-]|[.,]\d)"
            texts = (f"{d.title}. {d.text}" for d in self.index.documents(names[:3]))
            before.update(sorted({word for text in texts for word in re.findall(pattern, text)}))
        for word, rows in before.most_common():
            if word.lower() not in {*FUNCTION_WORDS, *MONTHS}:
                return word if rows >= max(2, 0.3 * len(likeliest)) else None
        return None

    def windows(self, column: Column) -> Iterator[_Window]:
        order = notation_of(column.texts).dates or "day_first"
        isos = {
            row: read_date(cell[0][0], order) for row in self.rows if (cell := column.cells[row])
        }
        days = {r: datetime.date.fromisoformat(iso) for r, iso in isos.items() if len(iso) == 10}
        lags = {
            (row, name): (date - days[row]).days
            for row, name in self.evidence
            if row in days and (date := self.dates[name])
        }
        for before, after in WINDOWS:
            crowd = {
                row: sum(n for on, n in self.days.items() if -before <= (on - day).days <= after)
                for row, day in days.items()
            }
            inside = {hit for hit, lag in lags.items() if -before <= lag <= after}
            for hit in inside:
                self._note(hit, column, crowd[hit[0]] * len(self.index) / self.days.total())
            if column.given:
                text = f" within {after} days {'of' if before else 'after'} {column.name}"
                yield _Window(text, frozenset({column.name}), frozenset(lags.keys() - inside))

    def relevant(self) -> set[Hit]:
        """Chance is measured on made-up rows, whose columns come from different real ones."""
        place = {row: at for at, row in enumerate(self.rows)}
        shift = {column.name: at for at, column in enumerate(self.columns)}
        made_up: list[dict[str, float]] = [defaultdict(float) for _ in self.rows]
        for (row, name), surprises in self.evidence.items():
            for column, surprise in surprises.items():
                made_up[(place[row] + 7 * shift[column]) % len(place)][name] += surprise
        chance = float(np.quantile([max(each.values(), default=0) for each in made_up], 0.8))
        enough = min(chance, 2 * math.log(len(self.index))) + 1e-6
        return {hit for hit in self.evidence if self._surprise(hit) > enough}

    def _note(self, hit: Hit, column: Column, documents: float) -> None:
        surprises = self.evidence.setdefault(hit, {})
        surprise = math.log(len(self.index) / documents)
        surprises[column.name] = max(surprise, surprises.get(column.name, 0))

    def _surprise(self, hit: Hit) -> float:
        return sum(self.evidence[hit].values())


def learned_link(
    columns: Sequence[Column], index: Index, days: Counter[datetime.date]
) -> Link | None:
    search = _Search(columns, index, days)
    worded = [column for column in columns if column.shape != "date"]
    bare = {column.name: search.term(column) for column in worded}
    terms = [bare[c.name] for c in worded if c.given and c.shape in ("name", "code")]
    for column in worded:
        short = all(" " not in text for text in column.texts)
        if column.given and short and (label := search.label(column)):
            terms.insert(0, search.term(column, label))
    windows = [_Window("", frozenset(), frozenset())]
    for column in columns:
        if days and column.shape == "date" and all(map(is_date, column.texts)):
            windows += search.windows(column)

    relevant = search.relevant()
    terms += [
        _Term(f"{one.text} and {other.text}", one.columns | other.columns, one.hits & other.hits)
        for one, other in combinations(terms, 2)
        if one.columns != other.columns
    ]
    # Tables begin with what names an event, and go on to what is known about it.
    costs = {c.name: COLUMN_COST * (1 + 2 * at / len(columns)) for at, c in enumerate(columns)}
    if not terms:
        return None
    _, chosen, window = max(
        ((*_best_union(terms, window, relevant, costs), window) for window in windows),
        key=lambda result: result[0],
    )
    if not any(term.hits for term in chosen):
        return None
    read = window.columns.union(*(term.columns for term in chosen))
    query = " or ".join(term.text for term in chosen) + window.text
    hits = frozenset().union(*(term.hits for term in chosen)) - window.outside
    note = (
        "Nothing ties documents to rows, so they are searched for. For the "
        f"{len(search.rows)} rows tried, this query finds {len(hits)} documents, of which "
        f"{len(hits & relevant)} clearly agree with their row; it misses {len(relevant - hits)} "
        "that do. A column that the query reads is given, and is never filled."
    )
    keys = tuple(column.name for column in columns if column.name in read)
    return Link(f"documents mentioning {query}", note, keys)


def _best_union(
    terms: Sequence[_Term], window: _Window, relevant: set[Hit], costs: dict[str, float]
) -> tuple[float, list[_Term]]:
    """Greedily, up to three alternatives. The F1 is half by row and half by document."""
    wanted = Counter(row for row, _ in relevant)

    def merit(chosen: list[_Term]) -> float:
        hits = frozenset().union(*(term.hits for term in chosen)) - window.outside
        found, right = (Counter(row for row, _ in some) for some in (hits, hits & relevant))
        f1 = sum(2 * right[row] / (found[row] + wanted[row]) for row in wanted)
        f1 /= len(wanted) or 1
        f1 = (f1 + 2 * right.total() / (len(hits) + len(relevant) or 1)) / 2
        read = window.columns.union(*(term.columns for term in chosen))
        return f1 - sum(costs[name] for name in sorted(read)) - 0.01 * len(chosen)

    best: tuple[float, list[_Term]] = -math.inf, []
    for _ in range(3):
        unions = ([*best[1], term] for term in terms if term.hits)
        wider = max(((merit(u), u) for u in unions), key=lambda pair: pair[0], default=best)
        if wider[0] <= best[0]:
            break
        best = wider
    return best
