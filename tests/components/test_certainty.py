"""Factuality with no training and no parse."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ietool.components.factuality import certainty
from ietool.components.factuality.scope import word_classes

BANDS = {"high": (2.51, 3), "hedged": (0.5, 2.5), "open": (0, 0.49), "low": (-3, -0.01)}
LINES = (Path(__file__).parent / "fixtures/certainty.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("line", [line for line in LINES if not line.startswith("#")])
def test_a_span_falls_in_its_band(line):
    band, marked = line.split(maxsplit=1)
    span = (re.sub(r"[][]", "", marked), marked.index("["), marked.index("]") - 1)
    (rating,) = certainty([span])
    assert BANDS[band][0] <= rating <= BANDS[band][1]


WORDS = st.sampled_from([*word_classes(), *'to that of and as , . ? " was the'.split()])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(WORDS | st.text(max_size=3), max_size=12), st.integers(0, 60), st.integers(0, 9))
def test_any_span_of_any_text_is_on_the_scale(words, start, length):
    (rating,) = certainty([(" ".join(words), start, start + length)])
    assert -3 <= rating <= 3


def test_it_needs_neither_spacy_nor_torch():
    code = (
        "import sys; from ietool.components.factuality import certainty;"
        "print(certainty([('40 died', 0, 2)]), {'spacy', 'torch'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "[3.0] set()"
