"""Records as the pipeline's own tokens, so that a tagger sees the same words in both."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ietool.arrays import Flags, Ints
from ietool.components.standoff import Record, Span
from ietool.records import Case, Document, Event, Excerpt
from ietool.text.tokens import Tokens

_WINDOW = 64


def tokenise(records: Sequence[Record]) -> Tokens:
    """Each record is one passage."""
    return Tokens([Case(Event(""), (Excerpt(Document("", r.text)),)) for r in records])


def windows(tokens: Tokens) -> Ints:
    """The start and end of each run of a passage's sentences that is read as one sequence."""
    found: list[list[int]] = []
    passages = tokens.passage[tokens.sentence_start[:-1]].tolist()
    last = -1
    for passage, (start, end) in zip(
        passages, pairwise(tokens.sentence_start.tolist()), strict=True
    ):
        if passage == last >= 0 and end - found[-1][0] <= _WINDOW:
            found[-1][1] = end
        elif passage >= 0:
            found.append([start, end])
        last = passage
    return np.array(found, np.int64).reshape(-1, 2)


def token_spans(tokens: Tokens, records: Sequence[Record]) -> Iterator[tuple[int, int, Span]]:
    """The tokens that each span touches. A span of white space touches none."""
    real = np.flatnonzero(tokens.passage >= 0)
    starts, ends, first = tokens.start[real], tokens.end[real], int(real[0]) if len(real) else 0
    for offset, record in zip(tokens.passage_offset.tolist(), records, strict=False):
        for span in record.spans:
            start = int(ends.searchsorted(offset + span.start, "right"))
            yield first + start, first + int(starts.searchsorted(offset + span.end)), span


def batches(lengths: Sequence[int], *, size: int) -> Iterator[list[int]]:
    """The places of rows of like length, about `size` in all, so that there is little padding."""
    batch: list[int] = []
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[at] > size:
            yield batch
            batch = []
        batch.append(at)
    if batch:
        yield batch


def grids(bounds: Ints, *, size: int) -> Iterator[tuple[Ints, Flags]]:
    """Batches of windows: a row of tokens for each, and which of them are not padding."""
    for batch in batches((bounds[:, 1] - bounds[:, 0]).tolist(), size=size):
        start, end = bounds[batch, :1], bounds[batch, 1:]
        grid = start + np.arange((end - start).max())
        yield np.where(grid < end, grid, 0), grid < end
