from pathlib import Path

import pytest

from ielang.plan import AliasRule
from ietool.errors import InputError
from ietool.specs import SpecError, find_specs, load_plan

PARENT = """
domain parent
events "table.csv"
type who = ORG
key k : code
slot a, b : count { default 0 }
slot c : who
alias a, b : words
prefer a, b : "toll" @
constraint a <= b
constraint a <= 9
features entity
model searn(epochs: 2)
test "both" { text "x"  expect a = 1  expect b = 2 }
test "only b" { text "x"  expect b = 2 }
"""


@pytest.fixture
def child(write):
    write("base/parent.ie", PARENT)
    return lambda text, **overrides: load_plan(
        write("child.ie", f'{text}\nextend "base/parent.ie"'), **overrides
    )


def test_a_child_inherits_everything(child, tmp_path):
    assert child("") == load_plan("base/parent.ie")
    assert child("").events.path == str(tmp_path / "base/table.csv")


def test_a_child_replaces_and_amends(child):
    plan = child('type who = PERSON\nslot a : money\nslot b { column "B." }\nmodel local')
    a, b, c = plan.slots
    assert (a.type[0].name, a.default) == ("money", None)
    assert (b.type[0].name, b.default, b.column) == ("count", "0", "B.")
    assert c.type[0].parameters["label"] == "PERSON"
    assert (plan.model.name, [group.name for group in plan.features]) == ("local", ["entity"])


def test_remove_takes_all_that_names_the_slot(child):
    plan = child("remove b")
    assert [slot.name for slot in plan.slots] == ["a", "c"]
    assert [rule.slot for rule in plan.rules] == ["a"]
    assert [each.text for each in plan.constraints] == ["a <= 9"]
    assert [(test.name, test.expected) for test in plan.examples] == [("both", {"a": ("1",)})]
    assert plan.slots[0].alias_rules == (AliasRule("words"),)


def test_a_removed_slot_can_be_declared_afresh(child):
    assert child("slot b : ORG\nremove b").slots[-1].alias_rules == ()


def test_remove_constraints_keeps_the_childs_own(child):
    assert [c.text for c in child("constraint b = 1\nremove constraints").constraints] == ["b = 1"]


def test_requirements_add_up_unless_they_are_removed(write):
    write("parent.ie", 'slot a : count\nrequire "x", "y"')
    text = 'extend parent\nrequire "z"'
    assert load_plan(write("a.ie", text)).requirements == (("x", "y"), ("z",))
    assert load_plan(write("b.ie", f"{text}\nremove requirements")).requirements == (("z",),)


def test_overrides(child, tmp_path):
    plan = child("", events=Path("t.csv"), corpus=[Path("news")], model="searn")
    assert plan.events.path == str(tmp_path / "t.csv")
    assert plan.corpus.paths == (str(tmp_path / "news"),)
    assert plan.model.parameters["epochs"] == 2
    other = child("", model="majority")
    assert (other.model.name, other.aggregator.name) == ("majority", "exhaustive")
    assert [group.name for group in other.features] == ["entity"]
    with pytest.raises(SpecError, match="did you mean `memm`"):
        child("", model="mem")


def test_use_brings_only_types_aliases_and_triggers(write):
    write("other.ie", PARENT + 'triggers "boom"')
    plan = load_plan(write("a.ie", "use other\nslot a : who"))
    assert [(slot.name, slot.alias_rules) for slot in plan.slots] == [("a", (AliasRule("words"),))]
    assert (plan.triggers, plan.rules, plan.events.path) == (("boom",), (), None)


def test_a_slot_hides_a_type_but_not_from_a_module(write):
    write("m.ie", "alias place : initials")
    text = "use m\nslot place : ORG\nslot site : place\nalias place : prefixes"
    place, site = load_plan(write("a.ie", text)).slots
    assert (place.alias_rules, site.alias_rules) == (
        (AliasRule("prefixes"),),
        (AliasRule("initials"),),
    )


def test_a_module_may_come_by_many_ways(write):
    write("m20.ie", 'type t = ORG\nalias "a" <-> "b"')
    for n in range(20):
        write(f"m{n}.ie", f'use m{n + 1}, "m{n + 1}.ie"')
    assert load_plan(write("a.ie", "use m0, m5\nslot a : t")).slots[0].alias_pairs == (("a", "b"),)


def test_two_modules_cannot_disagree_silently(write):
    write("m.ie", "type t = ORG")
    write("n.ie", "type t = PERSON")
    with pytest.raises(SpecError, match="type `t` is given twice"):
        load_plan(write("a.ie", "use m, n\nslot a : t"))


def test_a_cycle_is_named(write):
    write("b.ie", "use c")
    write("c.ie", "extend b")
    with pytest.raises(SpecError, match=r"b\.ie -> c\.ie -> b\.ie"):
        load_plan(write("a.ie", "extend b"))


def test_a_long_chain_of_modules_is_refused(write):
    for n in range(40):
        write(f"m{n}.ie", f"use m{n + 1}")
    with pytest.raises(SpecError, match="nested more than 32"):
        load_plan("m0.ie")


def test_a_sibling_comes_before_a_bundled_domain_unless_it_is_the_spec_itself(write):
    bundled = load_plan("planecrash")
    assert load_plan(write("planecrash.ie", "extend planecrash")) == bundled
    write("planecrash.ie", "slot mine : count")
    assert load_plan(write("a.ie", "extend planecrash")).slots[0].name == "mine"


def test_find_specs_prefers_the_domains_folder_and_passes_over_modules(write):
    write("here.ie", "slot a : count")
    write("domains/module.ie", "type t = ORG")
    assert find_specs() == [Path("here.ie")]
    write("domains/broken.ie", "type u = ORG\nslto")
    assert find_specs() == [Path("domains/broken.ie")]


def test_a_module_or_a_missing_file_is_no_spec(write):
    with pytest.raises(InputError, match="module"):
        load_plan("std.numbers")
    with pytest.raises(InputError, match="did you mean `planecrash`"):
        load_plan("planecrahs")
