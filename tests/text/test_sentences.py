"""Where sentences end. In a text, `|` marks each place."""

import numpy as np
import pytest

from ietool.values.numbers import tokens_of


@pytest.mark.parametrize(
    "text",
    [
        "It fell. |Eight died! |Why? |80 did not.",
        "Mr. Smith of St. Louis met John Q. Public.",
        "It left the U.S. on Sept. 5 at 3.5 knots.",
        "It was sold to Acme Inc. |The deal is done.",
        'He said "it fell." |Then he left.',
        "It fell.[1] |Eight died.",
        "IT FELL. |EIGHT DIED.",
        "A heading\n\n|The text",
        "A heading\r\n\r\n|The text",
        "A heading\u2029|The text",
        "It was flown by Air\nFrance last year.",
        "It was flown by Air\r\nFrance last year.",
        "It was flown by Air\rFrance last year" + "\rand the year before" * 9,
        "A heading\n|The text " + "goes on " * 20,
        "東京。 |大阪。",
    ],
)
def test_sentences(text):
    tokens = tokens_of(text.replace("|", ""))
    starts = [int(tokens.start[at]) for at in tokens.sentence_start[:-1] if tokens.word[at]]
    assert starts == np.cumsum([0, *map(len, text.split("|")[:-1])]).tolist()
