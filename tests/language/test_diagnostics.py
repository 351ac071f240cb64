import pickle
import re
from pathlib import Path

import pytest

from ielang import limits
from ielang.diagnostics import Code
from ielang.explanations import explanations
from ietool.specs import SpecError, check_spec, compile_text

FIXTURE = (Path(__file__).parent / "fixtures/errors.txt").read_text(encoding="utf-8")
CASES = dict(case.split("\n", 1) for case in FIXTURE.split("=== ")[1:])


def failure(text, path="spec.ie"):
    with pytest.raises(SpecError) as caught:
        compile_text(text, path)
    return caught.value


@pytest.mark.parametrize("title", CASES)
def test_every_error_has_its_code_span_and_remedy(title):
    text = CASES[title].split("--- ")[0]
    expected = re.findall(r"^--- (\w+) (.*?) \| (.*)", CASES[title], re.MULTILINE)
    found = failure(text).diagnostics
    assert [(d.code, d.span.text) for d in found] == [(code, span) for code, span, _ in expected]
    for diagnostic, (*_, remedy) in zip(found, expected, strict=True):
        assert remedy in diagnostic.remedy


def test_the_underline_allows_for_tabs_and_wide_characters(write):
    assert str(failure("# one\n\tslot 死者 : cuont # two\n")).splitlines() == [
        "the spec has 1 error",
        "",
        "error[E302]: there is no type `cuont`",
        " --> spec.ie:2:12",
        "  |",
        "2 |     slot 死者 : cuont # two",
        "  |                 ^^^^^",
        "  = help: did you mean `count`?",
    ]


def test_a_spec_cannot_command_the_terminal_or_flood_it():
    shown = str(failure(f'use "\x1b]0;title\x07\u202e{"x" * 5000}"'))
    assert shown.replace("\n", "").isprintable()
    assert len(shown) < 2000


def test_the_error_survives_the_trip_from_a_worker():
    error = failure("slot a : cuont")
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


@pytest.mark.parametrize("code", Code)
def test_the_examples_of_each_code_fail_and_pass(code, write):
    entry = explanations()[code]
    for name, content in entry.beside.items():
        write(name, content.encode("cp1252" if name == "legacy.txt" else "utf-8"))
    assert [d.code for d in check_spec(write("a.ie", entry.failing)).diagnostics] == [code]
    fixed = check_spec(write("a.ie", entry.fixed))
    assert fixed.plan
    assert not fixed.diagnostics


MANY_SLOTS = f"slot {', '.join(f's{n}' for n in range(900))} : ORG\n"
PAST_A_LIMIT = {
    "size": "#" * (limits.SPEC_BYTES + 1),
    "brackets": "slot a : " + "(" * 5000 + "ORG" + ")" * 5000,
    "types": "".join(f"type t{n} = t{n + 1}\n" for n in range(500)) + "type t500 = ORG",
    "columns": f"slot {', '.join(f's{n}' for n in range(1001))} : ORG",
    "alternatives": "slot a : " + " | ".join(f'words "{n}"' for n in range(101)),
    "aliases": MANY_SLOTS + "alias " + " <-> ".join(map(str, range(1200))),
    "words": MANY_SLOTS.replace("ORG", "words " + ", ".join(f'"{n}"' for n in range(1200))),
    "repeats": "slot a : /((a{999}){999}){999}/",
    "spaced repeats": "slot a : /(?x)(a{9 9 9 9 9}){9 9 9 9 9}/",
    "tokens": "@" * (limits.TOKENS + 1),
    "pattern": 'slot a : count\nprefer a : "x" @' + " ..." * 100,
    "one long word": MANY_SLOTS.replace("ORG", f'words "{"x" * 100_000}"'),
    "errors": "nonsense\n" * 1000,
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_spec_past_a_limit_is_refused(limit):
    assert Code.LIMIT in [d.code for d in failure(PAST_A_LIMIT[limit]).diagnostics]


def test_types_that_double_at_each_step_do_not_explode():
    text = "".join(f"type t{n} = t{n + 1} | t{n + 1}\n" for n in range(30))
    assert len(compile_text(text + "type t30 = ORG\nslot a : t0").slots[0].type) == 1


def test_repeats_side_by_side_do_not_multiply():
    pattern = r"(\d){4}-" * 12
    assert compile_text(f"slot a : /{pattern}/").slots[0].type[0].parameters == {"regex": pattern}
