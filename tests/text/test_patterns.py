"""The patterns of rules. In a text, `[` and `]` mark the span that is tried as `@`."""

import numpy as np
import pytest

from ietool.specs import compile_text
from ietool.text import patterns
from ietool.values.numbers import tokens_of


def pattern_of(rule):
    spec = f'type hurt = words "injured", "badly hurt"\nslot it : count\n{rule}\n'
    return compile_text(spec).rules[0].pattern


@pytest.mark.parametrize(
    ("pattern", "text", "fires"),
    [
        ('"death toll" ... @', "The death toll rose to [80].", True),
        ('"death toll" ... @', "THE DEATH\r\nTOLL: [80]", True),
        ('"death toll" ... @', "death toll [80]", True),
        ('"toll" ... @', "toll a b c d e f g h [80]", True),
        ('"toll" ... @', "toll a b c d e f g h i [80]", False),
        ('"toll" ... @', "It took a toll. Then [80] left.", False),
        ('"toll" ... @', "toll\n\n[80]", False),
        ('"toll" ... @', "[80] toll", False),
        ('"toll" ... @', "The toll was high. The toll is [80].", True),
        ('"toll" @', "atoll [80]", False),
        ('@ ... "died"', "[Eight] of them died", True),
        ('@ ... "died"', "[Eight] boarded. Most died.", False),
        ('("a" | "b c") @', "b c [8]", True),
        ('("a" | "b c") @', "c [8]", False),
        ('@ "people"? "were" hurt', "[two] were injured", True),
        ('@ "people"? "were" hurt', "[two] people were badly hurt", True),
        ('@ "people"? "were" hurt', "[two] dogs were injured", False),
        ('"killed" @ "people"', "killed [two hundred] people", True),
        ('"killed" @ "people"', "killed [two] hundred people", False),
        ('"x" ... "y" ... @', "x y a b c d e f y a b c d e f g h [8]", True),
        ('"wasn\'t" @', "wasn’t [8]", True),
        ('"go-ahead" @', "go–ahead [8]", True),
        ('"cafe" @', "Café [8]", True),
        ('"(a+)+" @', "aaaa [8]", False),
    ],
)
def test_the_words_around_a_candidate(pattern, text, fires):
    tokens = tokens_of(text.replace("[", "").replace("]", ""))
    start = np.flatnonzero((tokens.start == text.index("[")) & (tokens.word != 0))
    end = np.flatnonzero(tokens.end == text.index("]") - 1) + 1
    steps = pattern_of(f"prefer it : {pattern}")
    assert patterns.around(tokens, steps, start, end).tolist() == [fires]


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ('"no survivors"', "No survivors. NO\nSURVIVORS!", ["No survivors", "NO SURVIVORS"]),
        ('"no" ... "deaths"', "no injuries or deaths", ["no injuries or deaths"]),
        ('"no" ... "deaths"', "He said no. Deaths rose.", []),
        ('"all" "were"? "lost"', "all lost, all were lost", ["all lost", "all were lost"]),
        ('"very"? "few"', "It was very\n\nfew", ["few"]),
        ('"none"', "", []),
    ],
)
def test_a_pattern_with_no_candidate(pattern, text, expected):
    tokens = tokens_of(text)
    spans = patterns.spans(tokens, pattern_of(f"imply it = 0 : {pattern}"))
    assert [tokens.spell(*span) for span in spans] == expected


def test_many_gaps_over_repeated_words_do_not_backtrack():
    tokens = tokens_of("a " * 20_000)
    assert patterns.spans(tokens, pattern_of("imply it = 0 : " + '"a" ... ' * 30 + '"b"')) == []
