"""Markdown, HTML and broken words in a text give what the plain text gives."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ietool.text.markup import without_markup

SPEC = """
slot owner, chief : ORG
slot dead : count
prefer owner : "belongs to" @
prefer chief : "said" @ "'s"
prefer dead  : @ "people died"
"""
MARKED = {
    "Markdown": '# Fire\n\nIt belongs to [AT&T](https://example.org/a_(b) "x"). ![A map](/m.png)'
    "**12** people _died_, said __José O'Hare__'s aide.",
    "HTML": '<h1>Fire</h1><p class="a">It belongs to <a href="/b?c=1">AT&amp;T</a></p><p>'
    "<b>12</b>&nbsp;people died,<br/>said Jos&eacute; O&#39;Hare&#8217;s aide.</p>",
    "escaped": r"Fire\n\nIt belongs\r\nto AT&T. 12 people\ndied, said\nJosé O'Hare's aide.",
    "printed": "It be-\nlongs to AT&T. 12 peo-\n  ple died, said José O'Hare's pas-\nsengers.",
}


@pytest.mark.parametrize("text", MARKED.values(), ids=MARKED)
def test_markup_hides_no_value(fill, text):
    answers = [answer for (answer,) in fill(SPEC, text).slots.values()]
    assert [answer.value for answer in answers] == ["AT&T", "José O'Hare", 12]
    for evidence in (answer.evidence[0] for answer in answers):
        assert text[evidence.start : evidence.end] == evidence.text
        assert evidence.text.endswith(("T", "Hare", "12"))


@pytest.mark.parametrize(
    "text",
    [
        "Acme <A> and <b@c.org>",
        "2 * 3 and 2*3",
        "snake_case",
        "* An item",
        "#1 in [brackets]",
        "R&D; and more",
        "5 km² < 6 km²",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert without_markup(text) == text


@pytest.mark.parametrize("rest", ["", " It was an acqui-\nsition."])
def test_a_true_hyphen_at_the_end_of_a_line_stays(values, rest):
    spec = 'slot staff : count\nprefer staff : "hired" @'
    assert values(spec, f"It hired twenty-\none people.{rest}") == {"staff": "21"}


@settings(derandomize=True)
@given(st.lists(st.sampled_from([*"[]()<>*_#!&;/ \na1", "http:", "&amp;", "&nGt;", "<p>", "&#0;"])))
def test_offsets_hold(pieces):
    assert len(without_markup(text := "".join(pieces))) == len(text)
