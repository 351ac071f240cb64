from dataclasses import replace

import pytest

from ietool.errors import InputError
from ietool.report.why import why
from ietool.specs import compile_text

SPEC = """
domain crashes
documents by event
key flight : code
slot operator, site : phrase
slot date : date
slot fatalities : count
slot victims : many phrase
slot cost : money
"""


def test_a_value_comes_with_its_documents_rivals_rules_and_a_test(desk):
    desk.run()
    done = desk.command("why", "out", "e1", "fatalities")
    assert [line.rstrip() for line in done.stdout.splitlines()] == [
        "e1  flight 967",
        "  d1  2012-03-04  Jet down near Łódź  https://news.example/d1",
        "  d2  2012-03-06  Toll rises",
        "",
        "fatalities",
        "  value 8  0.90, text",
        '    rule: prefer fatalities : "death toll" ... @',
        "    d2: The death toll rose to [eight].",
        "  rival 5  0.20, text, reported earlier (2012-03-04)",
        "    d1: First reports said [five] had died.",
        "",
        "To keep or to fix this, paste it into the spec with the values you expect:",
        "",
        'test "e1 fatalities" {',
        '  text "First reports said five had died."',
        '  text "The death toll rose to eight."',
        '  date "2012-03-06"',
        '  key flight = "967"',
        "  expect fatalities = 8",
        "}",
    ]
    assert "no saved model" in done.stderr


def test_a_blank_names_the_stage_that_lost_it(desk):
    desk.run()
    printed = desk.command("why", "out", "e2", "operator").stdout
    assert "lost at `threshold`" in printed
    assert "rival Sunbird  0.30" in printed
    assert "expect operator = none" in printed


@pytest.mark.parametrize("id", ["e1", "e2", "e3", "e9"])
@pytest.mark.parametrize("slot", [None, "operator", "cost"])
def test_the_test_block_compiles_and_expects_what_was_filled(desk, id, slot):
    desk.document("d9", 'They call it "Air\\Co", # {x} \\')
    desk.event("e9", "9", ["d9"], operator=[desk.answer('"Air\\Co"', 0.5, "d9")])
    account = why(desk.run(), id, slot)
    (example,) = compile_text(SPEC + account.test).examples
    filled = {part.slot: tuple(str(a.value) for a in part.values) for part in account.slots}
    assert (example.expected, example.keys) == (filled, desk.events[id].keys)


def test_a_value_marked_wrong_is_shown_as_such(desk):
    desk.name_corrections("fixes.csv", "id,slot,value,verdict\ne1,fatalities,8,wrong\n")
    (part,) = why(desk.run(), "e1", "fatalities").slots
    assert (part.lost, part.rivals[0].rules[-1]) == ("rule", "marked wrong in the corrections")


def test_markup_and_escape_codes_stay_text(desk):
    desk.documents["d3"] = replace(desk.documents["d3"], title="[red]Sunk[/red] \x1b[2J")
    desk.run()
    printed = desk.command("why", "out", "e2").stdout
    assert "[red]Sunk[/red]" in printed
    assert "\x1b" not in printed


def test_wrong_names_get_a_suggestion(desk):
    with pytest.raises(InputError, match="did you mean `fatalities`"):
        why(desk.run(), "e1", "fatalites")
    done = desk.command("why", "nowhere", "e1")
    assert (done.returncode, "there are no results here" in done.stderr) == (1, True)
