"""Hard distant labels: one for each span, which is NIL or a slot's number plus one."""

from dataclasses import dataclass
from zlib import crc32

import numpy as np

from ietool.arrays import Flags, Floats, Ints
from ietool.features.windows import after, at, before
from ietool.mentions.entities import spans
from ietool.mentions.schema import Schema
from ietool.mentions.table import Mentions
from ietool.models.protocol import Lesson
from ietool.values.protocol import Closeness

NIL = 0


@dataclass(frozen=True)
class Labels:
    """Arrays by span, in reading order."""

    spans: Mentions
    label: Ints
    relevant: Flags
    """Whether its document states at least one of the event's values, or an alias of one."""
    kept: Flags
    """Whether it is a training example once NIL has been subsampled to half."""


def label_names(schema: Schema) -> list[str]:
    return ["NIL", *(slot.name for slot in schema.slots)]


def distant_labels(lesson: Lesson) -> Labels:
    first, of_row = spans(lesson.mentions)
    mentions = lesson.mentions.select(first)
    closeness = np.zeros(mentions.slots.shape, np.int16)
    np.maximum.at(closeness, of_row, lesson.matches.closeness * lesson.mentions.allowed)
    tied = (closeness >= Closeness.ALIAS) & (closeness == closeness.max(axis=1, keepdims=True))
    lots = _lots(mentions)
    merit = np.where(tied, _affinity(mentions, tied) + 1e-6 * lots[:, 1:], -np.inf)
    label = np.where(tied.any(axis=1), merit.argmax(axis=1) + 1, NIL)

    document = mentions.tokens.document_bounds[0][mentions.start]
    kept = label != NIL
    relevant = np.isin(document, document[kept])
    nil = np.flatnonzero(relevant & ~kept)
    kept[nil[np.argsort(lots[nil, NIL], kind="stable")[: kept.sum()]]] = True
    return Labels(mentions, label, relevant, kept)


def _affinity(mentions: Mentions, tied: Flags) -> Floats:
    """By slot: how much the neighbouring words are like those of its undisputed mentions."""
    near = at(mentions.tokens.lower, np.hstack([before(mentions, 2), after(mentions, 3)]))
    words, word = np.unique(near, return_inverse=True)
    word, alone = word.reshape(near.shape), tied.sum(axis=1) == 1
    counts = np.full((len(words), tied.shape[1]), 0.5)
    np.add.at(counts, word[alone], tied[alone][:, None, :])
    rates = counts / (tied[alone].sum(axis=0) + 10)
    return np.asarray((np.log(rates)[word] * (near != 0)[:, :, None]).sum(axis=1))


def _lots(mentions: Mentions) -> Floats:
    """By label: a draw seeded by the words and the label's name, so that no order matters."""
    tokens = mentions.tokens
    firsts = tokens.sentence_start[mentions.sentence].tolist()
    texts = map(tokens.spell, firsts, mentions.end.tolist(), strict=True)
    by_span, by_name = (
        np.array([crc32(text.encode("utf-8", "replace")) for text in some], np.uint32)
        for some in (texts, label_names(mentions.schema))
    )
    return np.asarray((by_span[:, None] ^ by_name) * np.uint32(0x9E3779B1) / 2**32)
