"""The guessed parse, against spaCy's own, on the sample news, which it was not taught on."""

import json
from pathlib import Path

import numpy as np
import pytest

from ietool.records import Case, Document, Event, Excerpt
from ietool.text.parser import Parser
from ietool.text.skim import skim
from ietool.text.tokens import Tokens

NEWS = Path(__file__).parents[2] / "domains/planecrash/news/reports.jsonl"
TEXTS = [json.loads(line)["text"] for line in NEWS.read_text(encoding="utf-8").splitlines()][:40]


def tokens_of(texts):
    documents = (Document(str(at), text) for at, text in enumerate(texts))
    return Tokens([Case(Event(each.id), (Excerpt(each),)) for each in documents])


@pytest.fixture(scope="module")
def parse():
    return Parser().parse(tokens_of(TEXTS))


@pytest.mark.parametrize("case", [str, str.upper], ids=["as written", "in capitals"])
def test_it_agrees_with_spacy(parse, case):
    tokens = tokens_of(map(case, TEXTS))
    guess, real = skim(tokens), tokens.passage >= 0
    for name, least in {"tag": 0.92, "relation": 0.87, "label": 0.9, "head": 0.84}.items():
        assert (getattr(guess, name) == getattr(parse, name))[real].mean() > least, name


def test_a_text_is_read_alike_whatever_stands_beside_it():
    alone, among = skim(tokens_of(TEXTS[:1])), skim(tokens_of(TEXTS))
    for name in ("head", "tag", "relation", "label", "entity_end"):
        words = np.flatnonzero(alone.tag)
        assert (getattr(alone, name)[words] == getattr(among, name)[words]).all(), name


@pytest.mark.parametrize("text", ["", "Fell", "🙂 東京", "and so on " * 3000], ids=len)
def test_a_head_stays_in_its_sentence(text):
    tokens = tokens_of([text, "It fell."])
    assert (tokens.sentence[skim(tokens).head] == tokens.sentence).all()
