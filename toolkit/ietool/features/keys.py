"""Features of where a document names its event's keys."""

from collections.abc import Iterator

import numpy as np

from ietool.arrays import Flags, coarse, highest
from ietool.features.protocol import Feature, feature, level
from ietool.mentions.table import Mentions
from ietool.text.tokens import Tokens
from ietool.text.words import folded_words, symbol

LEAD = 50
"""Within this many tokens, a report names what it is about."""
_EMPHASIS = 4
"""One feature among a hundred would learn too slowly to outweigh a well-worded sentence."""


def key_features(mentions: Mentions) -> Iterator[Feature]:
    tokens, plan = mentions.tokens, mentions.schema.plan
    if plan.relation:  # Where the subject stands says much about its object.
        subject = tokens.once(_subject_tokens)
        places = np.where(subject, np.arange(len(subject)), 0)
        latest = np.maximum.accumulate(places)[mentions.start]
        near = tokens.sentence[latest] == mentions.sentence
        yield feature("after subject", level(coarse(mentions.start - latest)) * near)
        yield feature("subject in sentence", level(near))
    elif plan.documents.mode == "mentioning":
        # Only such documents are marked, so that a discovered event, with no keys, loses nothing.
        passing, beside = (flags[mentions.start] for flags in tokens.once(_in_passing))
        for _ in range(_EMPHASIS):
            yield feature("key in passing", level(passing) * passing)
            yield feature("key in passing, in sentence", level(beside) * passing)


def _subject_tokens(tokens: Tokens) -> Flags:
    words = [
        {word for key in case.event.keys.values() for word in folded_words(key) if len(word) > 2}
        for case in tokens.cases
    ]
    pairs = zip(tokens.folded, tokens.case.tolist(), strict=True)
    return np.array([word in words[case] for word, case in pairs])


def _in_passing(tokens: Tokens) -> tuple[Flags, Flags]:
    """By token: whether its document has a key only after its lead, and its sentence has one.

    A key's last word stands for it, as a surname does for a name.
    """
    wanted = [
        number << 32 | symbol(word)
        for number, case in enumerate(tokens.cases)
        for key in case.event.keys.values()
        for word in list(filter(str.isalnum, folded_words(key)))[-1:]
    ]
    named = np.isin(tokens.case.astype(np.int64) << 32 | tokens.lower, np.array(wanted, np.int64))
    document = tokens.document_bounds[0]
    opens = tokens.by_passage(passage.start == 0 for passage in tokens.passages) > 0
    early = named & opens & (np.arange(len(tokens)) - document < LEAD)
    anywhere, in_lead = (highest(document, some, len(tokens))[document] for some in (named, early))
    return anywhere > in_lead, np.bincount(tokens.sentence, named)[tokens.sentence] > 0
