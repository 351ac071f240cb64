"""The text of many events as flat arrays, with one element a token."""

import json
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, Literal

import numpy as np

from ietool.arrays import Flags, Ids, Ints, run_starts
from ietool.records import Case, Document, stories
from ietool.runtime.cache import Memo, State, digest
from ietool.runtime.workers import Workers
from ietool.text.hyphens import rejoined
from ietool.text.lexicon import lexicon
from ietool.text.markup import without_markup
from ietool.text.sentences import Gap, gap_of, leads, sentence_starts
from ietool.text.words import REMEMBERED, TOKEN, fold, folded_words, symbol, tidy

MARGIN = 16
"""Empty tokens before and after the text, so that looking at neighbours needs no bounds check."""
_UNCASED = 200
"""So many characters with no capital show that a text was put in lower case."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A title, or a stretch of a document's text, read for one case."""

    case: int
    excerpt: int
    document: Document
    field: Literal["title", "text"]
    start: int
    end: int

    @property
    def text(self) -> str:
        whole = self.document.title if self.field == "title" else self.document.text
        return whole[self.start : self.end]


class Tokens:
    """Arrays by token: `word` indexes `words`, `start` and `end` slice `text`."""

    def __init__(
        self, cases: Sequence[Case], memo: Memo | None = None, workers: Workers | None = None
    ) -> None:
        self.cases, self.memo, self.workers = cases, memo, workers or Workers(1)
        self.passages = list(_passages(cases))
        lined = [without_markup(passage.text) + "\n" for passage in self.passages]
        texts = list(map(rejoined, lined))
        self.text = "".join(texts)
        self.passage_offset = np.cumsum([0, *map(len, texts)])

        split = self.recall(
            lambda: _split(map(_cased, self.passages, texts, strict=True)), reads=lambda: "tokens"
        )
        self.start, self.end, self.word = (_padded(split[n]) for n in ("start", "end", "word"))
        self.words: list[str] = json.loads(split["words"].tobytes())
        self.passage = _padded(np.repeat(np.arange(len(texts), dtype=np.int32), split["sizes"]), -1)
        self.gap = _padded(split["gap"], Gap.PARAGRAPH)
        self.gap[run_starts(self.passage)] = Gap.PARAGRAPH

        self.folded_words = [fold(word) for word in self.words]
        starts = self.recall(
            lambda: {"starts": sentence_starts(self, [_wrapped(text) for text in lined])},
            reads=lambda: "sentences",
        )["starts"]
        self.sentence = np.cumsum(starts, dtype=np.int32) - 1
        self.sentence_start = np.append(np.flatnonzero(starts), len(starts))
        """Each sentence's first token, and one more entry that closes the last."""
        self._remembered: dict[Callable[[Tokens], Any], Any] = {}
        self._working: dict[Callable[[Tokens], Any], threading.Lock] = {}

    def __len__(self) -> int:
        return len(self.word)

    def once[T](self, work: Callable[[Tokens], T]) -> T:
        """`work(self)`, shared by all the types and feature groups that ask for it."""
        if work not in self._remembered:
            with self._working.setdefault(work, threading.Lock()):
                if work not in self._remembered:  # Another thread may have done it meanwhile.
                    self._remembered[work] = work(self)
        return self._remembered[work]  # type: ignore[no-any-return]

    def recall(self, work: Callable[[], State], *, reads: Callable[[], object]) -> State:
        """`work()`, from the memo if it has been done on these cases. `reads` gives all else."""
        return self.memo(digest(self._digest, reads()), work) if self.memo else work()

    @cached_property
    def _digest(self) -> str:
        return digest(self.cases)

    @cached_property
    def folded(self) -> list[str]:
        """Each token's folded text, as a list for code that walks token by token."""
        return list(map(self.folded_words.__getitem__, self.word.tolist()))

    @cached_property
    def lower(self) -> Ids:
        """Each token's folded text, as a symbol."""
        return self._by_word(fold)[self.word]

    @cached_property
    def shape(self) -> Ids:
        return self._by_word(word_shape)[self.word]

    @cached_property
    def stem(self) -> Ids:
        return self._by_word(word_stem)[self.word]

    @cached_property
    def vector_row(self) -> Ints:
        return lexicon().rows(self._by_word(fold))[self.word]

    @cached_property
    def case(self) -> Ints:
        return self.by_passage(passage.case for passage in self.passages)

    @cached_property
    def stories(self) -> Ints:
        """By case."""
        return np.array(stories(self.cases), np.int64)

    @cached_property
    def excerpt(self) -> Ints:
        """The place of the token's document among those of its case."""
        return self.by_passage(passage.excerpt for passage in self.passages)

    @cached_property
    def in_title(self) -> Flags:
        return self.by_passage(passage.field == "title" for passage in self.passages) > 0

    @cached_property
    def document_bounds(self) -> tuple[Ints, Ints]:
        """For each token, its document's first token and the one after its last."""
        starts = run_starts(self.case, self.excerpt)
        edges = np.append(np.flatnonzero(starts), len(self)).astype(np.int32)
        document = np.cumsum(starts) - 1
        return edges[document], edges[document + 1]

    @cached_property
    def paragraph(self) -> Ints:
        """The place of the token's paragraph in its document. A title is paragraph 0."""
        seen = np.cumsum(self.gap == Gap.PARAGRAPH, dtype=np.int32)
        return np.asarray(self._counted(seen) + ~self.in_title[self.document_bounds[0]])

    @cached_property
    def place(self) -> Ints:
        """That of its sentence."""
        return self._counted(self.sentence)

    def _counted(self, running: Ints) -> Ints:
        """From the document's start, and afresh from its lead, so that a byline moves nothing."""
        opening, lead = self.once(leads)
        skipped = (running[lead] - running[opening]) * (np.arange(len(self)) >= lead)
        return np.asarray(running - running[self.document_bounds[0]] - skipped)

    @cached_property
    def shouting(self) -> Flags:
        """Whether the token's sentence is in capitals or title case, where case says nothing."""
        capitals = np.bincount(self.sentence, self.where(lambda word: word[:1].isupper()))
        small = np.bincount(self.sentence, self.where(lambda word: word[:1].islower()))
        return np.asarray((capitals > 3) & (capitals > 3 * small))[self.sentence]

    def by_passage(self, numbers: Iterable[int]) -> Ints:
        return np.array([*numbers, -1], np.int32)[self.passage]

    def symbols(self, describe: Callable[[str], str]) -> Ids:
        return _described(self.words, describe)[self.word]

    def _by_word(self, describe: Callable[[str], str]) -> Ids:
        """Only for our own functions, since the memo knows one by its name."""
        return np.asarray(
            self.recall(
                lambda: {"symbols": _described(self.words, describe)},
                reads=lambda: describe.__name__,
            )["symbols"]
        )

    def where(self, test: Callable[[str], object]) -> Flags:
        """Which tokens pass a test on their text as written."""
        return np.fromiter(map(bool, map(test, self.words)), bool)[self.word]

    def among(self, words: Container[str]) -> Flags:
        """Which tokens are one of some folded words."""
        return np.fromiter(map(words.__contains__, self.folded_words), bool)[self.word]

    def find(self, phrases: Iterable[str]) -> Iterator[tuple[int, int]]:
        """The spans that spell one of the phrases, within a sentence and in any case."""
        wanted = set(filter(None, map(folded_words, phrases)))
        lengths: dict[str, set[int]] = {}
        for words in wanted:
            lengths.setdefault(words[0], set()).add(len(words))
        for start in np.flatnonzero(self.among(lengths)).tolist() if wanted else ():
            for length in sorted(lengths[self.folded[start]]):
                end = start + length
                if tuple(self.folded[start:end]) in wanted and self.joined(start, end):
                    yield start, end

    def joined(self, start: int, end: int) -> bool:
        return bool(self.sentence[start] == self.sentence[end - 1])

    def spell(self, start: int, end: int) -> str:
        return tidy(self.text[self.start[start] : self.end[end - 1]])

    def document_of(self, token: int) -> Document:
        return self.passages[int(self.passage[token])].document

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of tokens lies in its document's title or text."""
        passage = int(self.passage[start])
        shift = self.passages[passage].start - self.passage_offset[passage]
        return int(self.start[start] + shift), int(self.end[end - 1] + shift)

    def sentence_span(self, sentence: int) -> tuple[int, int]:
        return int(self.sentence_start[sentence]), int(self.sentence_start[sentence + 1])


@lru_cache(REMEMBERED)
def word_shape(word: str) -> str:
    """`Xxx` for `London`, `Xddd` for `A320`."""
    classes = (
        "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else fold(c)
        for c in word
    )
    return re.sub(r"([Xx])\1{2,}", r"\1\1", "".join(classes))[:8]


@lru_cache(REMEMBERED)
def word_stem(word: str) -> str:
    """Crude, but it lets `wounds` learn from `wounded`, and one number from another."""
    plain = fold(word)
    if plain[:1].isdigit():
        return word_shape(plain)
    return re.sub(r"(?<=...)(?:ed|ing|e?s|e)$", "", plain)[:7]


def _described(words: Sequence[str], describe: Callable[[str], str]) -> Ids:
    return np.array([symbol(describe(word)) for word in words], np.uint32)


def _passages(cases: Sequence[Case]) -> Iterator[Passage]:
    for number, case in enumerate(cases):
        for place, excerpt in enumerate(case.excerpts):
            document = excerpt.document
            if excerpt.title and document.title:
                yield Passage(number, place, document, "title", 0, len(document.title))
            whole = ((0, len(document.text)),)
            for start, end in whole if excerpt.ranges is None else excerpt.ranges:
                yield Passage(number, place, document, "text", start, end)


def _cased(passage: Passage, text: str) -> str:
    """A document with no capitals is read as if in capitals: any of its words may be a name."""
    whole = passage.document.text
    upper = text.upper() if len(whole) >= _UNCASED and whole.islower() and text.islower() else text
    return upper if len(upper) == len(text) else text


def _split(texts: Iterable[str]) -> State:
    """The tokens of texts that stand end to end, how many each text has, and the distinct words."""
    words, gaps = _numbering(), _numbering()
    word_numbers, gap_numbers, sizes = list[int](), list[int](), list[int]()
    rest = ""
    for text in texts:  # One at a time, so that few strings are alive.
        parts = TOKEN.split(text)
        parts[0] = rest + parts[0]
        rest = parts.pop()
        word_numbers += map(words.__getitem__, parts[1::2])
        gap_numbers += map(gaps.__getitem__, parts[::2])
        sizes.append(len(parts) // 2)
    word, gap = np.array(word_numbers, np.int32), np.array(gap_numbers, np.int32)
    length, space = (np.fromiter(map(len, strings), np.int32) for strings in (words, gaps))
    end = np.cumsum(space[gap] + length[word], dtype=np.int32)
    return {
        **{"start": end - length[word], "end": end, "word": word},
        "gap": np.array([gap_of(space) for space in gaps], np.int8)[gap],
        "sizes": np.array(sizes, np.int64),
        "words": np.frombuffer(json.dumps(list(words)).encode(), np.uint8),
    }


def _numbering() -> defaultdict[str, int]:
    """Gives each new string the next number. The empty string has zero."""
    return defaultdict(count(1).__next__, {"": 0})


def _padded(array: Ints, filler: int = 0) -> Ints:
    return np.pad(array, MARGIN, constant_values=filler)


def _wrapped(text: str) -> bool:
    """Whether line breaks come from a fixed width, and so mean nothing. A URL may exceed it."""
    return all(len(line) <= 130 or " " not in line for line in text.splitlines())
