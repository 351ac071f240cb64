"""Describes pairs of event mentions: their triggers, arguments, sentences and documents."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from rapidfuzz import fuzz, process
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize
from spacy.tokens import Span, Token

from ietool.components.coreference.documents import ARGUMENTS, Pairs, content, terms, tf_idf
from ietool.components.coreference.groups import Group
from ietool.text.lexicon import lexicon

_AGENTS = {"nsubj", "agent", "poss"}
_PATIENTS = {"dobj", "nsubjpass", "compound", "attr"}
_SENSES = 10
"""So much of a word's vector shows its kind. Two acts of saying are seldom one event."""


def describe_mentions(documents: Sequence[Sequence[Span]], groups: list[Group]) -> Iterator[Pairs]:
    """The pairs inside each group. `documents` holds the triggers of each document."""
    vectors = tf_idf([terms(triggers[0].doc) for triggers in documents])
    starts = np.cumsum([0, *map(len, documents)])
    for group, bonds in groups:
        numbers = np.concatenate([np.arange(starts[at], starts[at + 1]) for at in group])
        if len(numbers) > 1:
            triggers = [trigger for at in group for trigger in documents[at]]
            homes = np.array([at for at in group for _ in documents[at]])
            one, other = np.triu_indices(len(numbers), 1)
            columns = [t[one, other] for t in _tables(triggers, homes, vectors[homes])]
            places = np.searchsorted(group, homes)
            columns += [bond[places[one], places[other]] for bond in bonds]
            yield Pairs(numbers[one], numbers[other], np.stack(columns, axis=1, dtype=np.float32))


def _tables(triggers: list[Span], homes: Any, documents: Any) -> Iterator[Any]:
    """One square, symmetric table a feature."""
    heads = [head_of(trigger) for trigger in triggers]
    lemmas = [head.lemma_.lower() for head in heads]
    texts = [trigger.text.lower() for trigger in triggers]
    same_lemma, same_document = _same(lemmas), _same(homes)
    same_sentence = same_document & _same([head.sent.start for head in heads])
    meaning = cosine_similarity(np.array([head.vocab[head.lower_].vector for head in heads]))
    yield from (same_lemma, same_document, same_sentence, meaning, _same(texts))
    yield _same([lemma[:4] for lemma in lemmas])
    yield _same([head.tag_ for head in heads])
    yield process.cdist(texts, texts, scorer=fuzz.ratio)
    yield cosine_similarity(
        np.array([h.vocab[w].vector for h, w in zip(heads, lemmas, strict=True)])
    )
    yield cosine_similarity(np.array([trigger.vector for trigger in triggers]))
    yield _overlap([token.lemma_.lower() for token in trigger] for trigger in triggers)
    yield cosine_similarity(documents)

    windows = [head.doc[max(head.i - 4, 0) : head.i + 5] for head in heads]
    around = [[t for t in w if t != head] for w, head in zip(windows, heads, strict=True)]
    for bags in (
        [content(head.sent) for head in heads],
        [content(tokens) for tokens in around],
        [content(t for t in head.subtree if t != head) for head in heads],
        [content([head.head, *head.children]) for head in heads],
    ):
        contexts = tf_idf(bags)
        yield (alike := cosine_similarity(contexts))
        # Words that keep the same company through the group are likely to name one event.
        yield cosine_similarity(same_lemma.astype(float) @ contexts)
        yield alike / (np.sqrt(np.outer(alike.mean(axis=0), alike.mean(axis=0))) + 1e-3)
    yield cosine_similarity(np.array([window.vector for window in windows]))
    yield _same([head.doc[max(head.i - 1, 0)].lower_ for head in heads])
    yield _same([head.dep_ for head in heads])

    arguments = [[_role(head, roles) for head in heads] for roles in (_AGENTS, _PATIENTS)]
    for labels in ARGUMENTS:
        arguments.append([content(t for t in h.sent if t.ent_type_ in labels) for h in heads])
    for bags in arguments:
        present = np.array([bool(bag) for bag in bags])
        yield np.where(np.outer(present, present), _overlap(bags), -1)

    # Two words that share a sentence mostly name two events.
    by_lemma = normalize(same_lemma.astype(float), norm="l1")
    yield by_lemma @ same_sentence @ by_lemma.T
    for trait in (
        same_lemma.sum(axis=0) / len(set(homes)),
        (meaning > 0.6).mean(axis=0),
        [head.i for head in heads],
        [head.pos_ == "VERB" for head in heads],
        [head.dep_ == "ROOT" for head in heads],
        [head.is_stop for head in heads],
        [len(trigger) for trigger in triggers],
        *lexicon().vectors[lexicon().rows_of(lemmas), :_SENSES].T,
    ):
        yield from (np.minimum.outer(trait, trait), np.maximum.outer(trait, trait))


def head_of(trigger: Span) -> Token:
    if trigger.root.is_stop:
        return next((token for token in trigger if not token.is_stop), trigger.root)
    return trigger.root


def _role(head: Token, roles: set[str]) -> list[str]:
    return content(t for child in head.children if child.dep_ in roles for t in child.subtree)


def _same(values: Any) -> Any:
    codes = np.unique(values, return_inverse=True)[1]
    return np.equal.outer(codes, codes)


def _overlap(bags: Iterable[Sequence[str]]) -> Any:
    return cosine_similarity(tf_idf(list(bags)))
