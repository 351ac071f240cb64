"""Trains a span tagger, from labelled spans or from a list that stands in for them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ietool.arrays import Floats, Ints
from ietool.components.protocol import Options
from ietool.components.standoff import Record
from ietool.components.tagging.chain import ChainLoss
from ietool.components.tagging.distant import distant_tags
from ietool.components.tagging.features import describe
from ietool.components.tagging.grammar import analyse
from ietool.components.tagging.listed import Listed, disjoint, read_list
from ietool.components.tagging.tagger import Found, Reader, Tagger, blend
from ietool.components.tagging.text import token_spans, tokenise, windows
from ietool.errors import InputError
from ietool.text.tokens import Tokens

_EAGERNESS = np.arange(-1, 4.1, 0.25)


def train_tagger(
    train: Sequence[Record], dev: Sequence[Record], options: Options, *, label: str, inflected: bool
) -> Tagger:
    """`label` is for spans that have none."""
    if options.neural:
        from ietool.components.tagging.recurrent import chosen_encoder, fit_recurrent

        encoder = chosen_encoder(options)
    tokens, listed = tokenise(train), None
    bounds, bare = windows(tokens), describe(tokens)
    if options.entities:
        entries = read_list(options.entities, options.column)
        labels = tuple(sorted({own or label for own in entries.values()}))
        listed = Listed({e: labels.index(own or label) for e, own in entries.items()}, inflected)
        if not (spans := listed.with_entries(tokens)):
            remedy = "train on texts that mention them, or spell them as the texts do"
            raise InputError("none of these occurs in the texts", options.entities, remedy)
        tags = distant_tags(tokens, bare, bounds, _tags(tokens, spans), options.progress)
    else:
        labels = tuple(sorted({span.label or label for r in train for span in r.spans}))
        if not (spans := disjoint(_gold(tokens, train, labels, label))):
            remedy = "give the records `spans`, or give a list of words with --entities"
            raise InputError("no record has a span", train[0].place.rpartition(":")[0], remedy)
        tags = _tags(tokens, spans)

    quick = Reader.fit(bare, bounds, tags, len(labels), options.progress)
    inputs = describe(tokens, analyse(tokens, train, progress=options.progress))
    full = Reader.fit(inputs, bounds, tags, len(labels), options.progress)
    tagger = Tagger(labels, quick, full, listed=listed)
    if options.neural:
        loss = ChainLoss(tags, count := len(full.transitions))
        recurrent = fit_recurrent(encoder, tokens, inputs, bounds, loss, count, options)
        full = replace(full, transitions=blend(full.transitions, loss.transitions))
        tagger = replace(tagger, full=full, recurrent=recurrent)
    return _tuned(tagger, dev, label) if any(record.spans for record in dev) else tagger


def _gold(
    tokens: Tokens, records: Sequence[Record], labels: Sequence[str], label: str
) -> list[Found]:
    numbers = {name: number for number, name in enumerate(labels)}
    spans = token_spans(tokens, records)
    return [(start, end, numbers.get(span.label or label, -1)) for start, end, span in spans]


def _tags(tokens: Tokens, spans: Iterable[Found]) -> Ints:
    tags = np.zeros(len(tokens), np.int64)
    for start, end, label in spans:
        tags[start:end] = 2 * label + 2
        tags[start] = 2 * label + 1
    # A span that a window's edge cuts in two begins again.
    firsts = windows(tokens)[:, 0]
    tags[firsts] -= (tags[firsts] > 0) & (tags[firsts] % 2 == 0)
    return tags


def _tuned(tagger: Tagger, dev: Sequence[Record], label: str) -> Tagger:
    tokens = tokenise(dev)
    bounds, gold = windows(tokens), set(_gold(tokens, dev, tagger.labels, label))

    def best(reader: Reader, scores: Floats) -> Reader:
        readers = [replace(reader, eagerness=float(each)) for each in _EAGERNESS]
        found = [set(tagger.completed(tokens, each.spans(scores, bounds))) for each in readers]
        f1 = [len(gold & each) / (len(gold) + len(each)) for each in found]
        # The middle of a plateau is likelier to hold on new text than a peak is.
        smooth = np.convolve(f1, [1, 2, 3, 2, 1], "same")
        tied = np.flatnonzero(np.isclose(smooth, smooth.max()))
        return readers[int(tied[len(tied) // 2])]

    quick = best(tagger.quick, tagger.quick.network.scores(describe(tokens)))
    return replace(tagger, quick=quick, full=best(tagger.full, tagger.full_scores(tokens, dev)))
