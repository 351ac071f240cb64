"""Reduces documents to sets of hashed terms, so that they can be compared without their text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, vstack

from ielang.plan import Slot
from ietool.arrays import Floats, Ints
from ietool.features.terms import TERMS, stem_terms, terms_of
from ietool.features.words import content_stems
from ietool.records import Case, Document, Event, Excerpt
from ietool.runtime.cache import digest
from ietool.text.english import MONTHS, WEEKDAYS
from ietool.text.tokens import Tokens
from ietool.text.words import symbol
from ietool.values.date import Date
from ietool.values.numbers import find_numbers
from ietool.values.protocol import Setting

OPENING = 700
"""A report says within this many characters what it is about."""
COMPARED = 3000
"""And within this many, which event that is. Later paragraphs tend to recall other events."""

VIEWS = ("words", "opening", "names", "first names", "phrases", "numbers", "codes", "days")
_FIRST_TOKENS = 80


@dataclass(frozen=True)
class Sketches:
    views: dict[str, csr_array]
    """Each has a row a document, with a one for each of its terms."""
    day: Floats
    """The ordinal of the document's date, or NaN."""

    def __len__(self) -> int:
        return len(self.day)

    def select(self, rows: Ints) -> Sketches:
        return Sketches({name: view[rows] for name, view in self.views.items()}, self.day[rows])

    @staticmethod
    def join(parts: Sequence[Sketches]) -> Sketches:
        views = {name: vstack([part.views[name] for part in parts], "csr") for name in VIEWS}
        return Sketches(views, np.concatenate([part.day for part in parts]))


def beginning(document: Document, length: int = COMPARED) -> Document:
    """All that discovery may see of a document: neither its id nor its other fields."""
    return Document("", document.text[:length], document.title[:300], document.date)


def fingerprint(document: Document) -> str:
    return digest(beginning(document))


def tokenise(documents: Sequence[Document], length: int) -> Tokens:
    """Each document is a case of its own."""
    cut = (replace(document, text=document.text[:length]) for document in documents)
    return Tokens([Case(Event(""), (Excerpt(document),)) for document in cut])


def term_sets(tokens: Tokens, terms: Ints, at: Ints | None = None) -> csr_array:
    """Each case's terms. `at` gives their tokens, unless there is a term for every token."""
    case = tokens.case if at is None else tokens.case[at]
    kept = np.flatnonzero(terms)
    places = (case[kept], terms[kept].astype(np.int32))
    sets = csr_array((np.ones(len(kept), np.float32), places), shape=(len(tokens.cases), TERMS))
    sets.data[:] = 1
    return sets


def sketch(documents: Sequence[Document]) -> Sketches:
    tokens = tokenise(documents, COMPARED)
    stems = tokens.once(stem_terms)
    early = np.arange(len(tokens)) - tokens.document_bounds[0] < _FIRST_TOKENS
    names = _names(tokens)
    views = {
        "words": term_sets(tokens, stems),
        "opening": term_sets(tokens, stems * early),
        "names": term_sets(tokens, stems * (names > 0)),
        "first names": term_sets(tokens, stems * (names > 0) * early),
        "phrases": term_sets(tokens, terms_of("phrase", names, np.roll(names, -1))),
        "numbers": term_sets(tokens, *_numbers(tokens)),
        "codes": term_sets(tokens, _codes(tokens)),
        "days": term_sets(tokens, *_days(tokens)),
    }
    days = [document.date.toordinal() if document.date else np.nan for document in documents]
    return Sketches(views, np.array(days, float))


def _names(tokens: Tokens) -> Ints:
    """Capitalised words, but for those that the same document also has in lower case."""
    content = (tokens.once(content_stems) > 0) & ~tokens.among(MONTHS.keys() | WEEKDAYS.keys())
    capital = tokens.where(lambda word: word[:1].isupper())
    word = tokens.case.astype(np.int64) << 32 | tokens.lower
    named = np.flatnonzero(content & capital)
    named = named[~np.isin(word[named], word[content & ~capital])]
    names = np.zeros(len(tokens), np.uint32)
    names[named] = tokens.lower[named]
    return names


def _numbers(tokens: Tokens) -> tuple[Ints, Ints]:
    """Each amount alone, with the word before it, and with the word that it counts."""
    found = tokens.once(find_numbers)
    start, end = (np.array([number[side] for number in found], np.int64) for side in (0, 1))
    amount = np.array([symbol(str(number.amount)) for number in found], np.uint32)
    stems = tokens.once(content_stems)
    counted = np.where(stems[end] > 0, stems[end], stems[end + 1])
    terms = [terms_of("amount", amount), terms_of("after", stems[start - 1], amount)]
    return np.concatenate([*terms, terms_of("before", amount, counted)]), np.tile(start, 3)


def _codes(tokens: Tokens) -> Ints:
    """A capitalised word with a number after it, as in "Route 66"."""
    head = (tokens.once(content_stems) > 0) & tokens.where(str.istitle) & ~tokens.among(MONTHS)
    number = np.roll(tokens.lower * tokens.where(str.isdecimal), -1)
    return terms_of("code", tokens.lower * head, number)


def _days(tokens: Tokens) -> tuple[Ints, Ints]:
    """The days that the text names, without their years, which an undated report may lack."""
    dates = Date(Setting(Slot("", (), ""))).propose(tokens)
    days = [(symbol(d.value.key[-5:]), d.start) for d in dates if d.value.key.count("-") > 1]
    symbols, start = np.array(days, np.int64).reshape(-1, 2).T
    return terms_of("day", symbols), start
