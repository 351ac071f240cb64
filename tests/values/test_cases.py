"""Runs the input and expected pairs in fixtures/.

A section has a title, a `type` (the rest of a spec after `slot it :`), and may have the document's
`date` and the table's `known` names. Each of its other lines is one of:

    finds."text" = "a; b"    these candidates and no others, in order
    offers."text" = "a; b"   these among others
    never."text" = "a; b"    none of these
    spans."text" = "a; b"    the words that all the candidates cover
    reads."cell" = "a"       the value of a table's cell, or "" for none
    names."cell" = "a; b"    other names that match the cell
    differs."cell" = "a; b"  names that do not
"""

import tomllib
from pathlib import Path

import pytest

from ietool.records import Case, Document, Event, Excerpt
from ietool.supervise.cells import KnownCell
from ietool.text.tokens import Tokens
from ietool.values.protocol import Closeness

SECTIONS = {
    f"{path.stem}: {title}": section
    for path in sorted(Path(__file__).with_name("fixtures").glob("*.toml"))
    for title, section in tomllib.loads(path.read_text(encoding="utf-8")).items()
}


def cases(check):
    return pytest.mark.parametrize(
        ("section", "text", "expected"),
        [
            pytest.param(section, text, line.split("; ") if line else [], id=f"{title}: {text}")
            for title, section in SECTIONS.items()
            for text, line in section.get(check, {}).items()
        ],
    )


@pytest.fixture
def its_type(slot_type, section):
    return slot_type(section["type"], tuple(section.get("known", ())))


@pytest.fixture
def tokens(section, text):
    return Tokens([Case(Event("e"), (Excerpt(Document("d", text, date=section.get("date"))),))])


@pytest.fixture
def candidates(its_type, tokens):
    return sorted(its_type.propose(tokens), key=lambda found: found[:2])


@pytest.fixture
def values(candidates):
    return [f"{found.qualifier or ''} {found.value.printed}".strip() for found in candidates]


def matches(its_type, cell, name):
    return KnownCell(((cell,),), its_type).match(its_type.read(name))[0] >= Closeness.ALIAS


def test_no_line_of_a_fixture_is_misspelled():
    checks = {"finds", "offers", "never", "spans", "reads", "names", "differs"}
    assert set().union(*SECTIONS.values()) == {"type", "date", "known"} | checks


@cases("finds")
def test_finds(values, expected):
    assert values == expected


@cases("offers")
def test_offers(values, expected):
    assert set(expected) <= set(values)


@cases("never")
def test_never(values, expected):
    assert not set(expected) & set(values)


@cases("spans")
def test_spans(tokens, candidates, expected):
    assert [tokens.spell(found.start, found.end) for found in candidates] == expected


@cases("reads")
def test_reads(its_type, text, expected):
    value = its_type.read(text)
    assert ([str(value.printed)] if value else []) == expected


@cases("names")
def test_names(its_type, text, expected):
    assert [name for name in expected if matches(its_type, text, name)] == expected


@cases("differs")
def test_differs(its_type, text, expected):
    assert [name for name in expected if matches(its_type, text, name)] == []
