from pathlib import Path

import pytest

from ielang.catalogue import Descriptor, Parameter
from ielang.compiler import compile_spec
from ielang.grammar import keywords
from ielang.plan import (
    AliasRule,
    Choice,
    Constraint,
    CorpusSource,
    Documents,
    Example,
    Plan,
    Query,
    Step,
    TableSource,
    Window,
)
from ielang.source import Source
from ietool.specs import compile_text, environment, load_plan

HERE = Path(__file__).parent / "fixtures"


@pytest.fixture(scope="module")
def plan():
    return load_plan(HERE / "everything.ie")


@pytest.fixture(scope="module")
def slots(plan):
    return {slot.name: slot for slot in plan.keys + plan.slots}


def phrase(text):
    return Query("phrase", text)


def test_a_plan_comes_back_from_its_json(plan):
    assert Plan.from_json(plan.to_json()) == plan


def test_data_paths_start_from_the_spec(plan):
    assert plan.events == TableSource(str(HERE / "events.csv"), "cp1252", "day_first", "comma", "S")
    paths, fields = (str(HERE / "news"), str(HERE / "more/*.txt")), {"id": "key", "text": "body"}
    assert plan.corpus == CorpusSource(paths, "utf-8", "month_first", fields, skip_broken=True)
    assert plan.corrections == str(HERE / "fixes.csv")
    assert plan.components == {"factuality": str(HERE / "trained")}


def test_and_binds_more_tightly_than_or(plan):
    either = Query("or", parts=(phrase("{town}"), phrase("{victims}")))
    both = Query("and", parts=(phrase("Route {route}"), either))
    assert plan.documents.query == Query("or", parts=(both, phrase("{town}")))
    assert plan.documents.window == Window("date", before=0, after=7)
    assert plan.documents.given == ("route", "town", "victims", "date")


@pytest.mark.parametrize(("side", "days"), [("before", (3, 0)), ("of", (3, 3))])
def test_windows(side, days):
    plan = compile_text(f"documents mentioning d within 3 days {side} d key d: date slot a: ORG")
    assert plan.documents.window == Window("d", *days)


BOTH_KEYS = Query("and", parts=(phrase("{j}"), phrase("{k}")))


@pytest.mark.parametrize(
    ("line", "documents"),
    [
        ("", Documents("discovered")),
        ("key j, k : code", Documents("mentioning", query=BOTH_KEYS, given=("j", "k"))),
        ("documents by event", Documents("by", "event")),
        ('documents listed in "Source files"', Documents("listed", "Source files")),
    ],
)
def test_ways_to_find_documents(line, documents):
    assert compile_text(f"{line}\nslot a : count").documents == documents


def test_types_are_expanded_and_given_their_defaults(slots):
    assert slots["model"].type == (
        Choice("entity", {"label": "PRODUCT", "only": True}),
        Choice("known"),
        Choice("pattern", {"regex": r"[A-Z]\d+\/\w"}),
    )
    assert slots["speed"].type == (Choice("quantity", {"unit": "km/h", "within": 3.0}),)
    assert slots["town"].type[1] == Choice("place", {"level": "town"})


def test_options(slots):
    killed, victims = slots["killed"], slots["victims"]
    assert (killed.default, killed.pick, killed.threshold) == ("0", "latest", 0.3)
    assert (victims.many, victims.blank_means_none) == (True, True)
    assert victims.link == str(HERE / "people.csv")
    assert [name for name, slot in slots.items() if slot.internal] == ["aboard"]


def test_aliases_reach_slots_by_name_and_by_type(slots):
    assert slots["date"].alias_pairs == (("a", "b"), ("b", "-3"))
    assert slots["type"].alias_rules == (AliasRule("prefixes"),)
    assert slots["town"].alias_rules == (AliasRule("prefixes"), AliasRule("split", (",", " ")))
    assert slots["route"].alias_rules == ()
    assert AliasRule("words") in slots["aboard"].alias_rules
    assert AliasRule("one", ("boy", "injured", "wounded")) in slots["killed"].alias_rules


def test_one_rule_for_each_slot_and_pattern(plan):
    assert [rule.text for rule in plan.rules] == [
        'prefer killed : @ "were"? (hurt | "dead")',
        'prefer aboard : @ "were"? (hurt | "dead")',
        'prefer killed : "toll" ... @',
        'prefer aboard : "toll" ... @',
        'forbid killed : "seats" @',
        r'imply killed = 0 : "no \"deaths\""',
    ]
    assert plan.rules[0].pattern == (
        Step("candidate"),
        Step("words", ("were",), optional=True),
        Step("words", ("injured", "wounded", "dead")),
    )
    assert (plan.rules[-1].pattern, plan.rules[-1].value) == (
        (Step("words", ('no "deaths"',)),),
        "0",
    )


def test_at_least_is_turned_around(plan):
    terms = (("aboard", -1), ("killed", 1))
    assert plan.constraints == (Constraint(terms, "<=", "aboard >= killed + 1 - 2", -1.0),)


def test_methods(plan):
    assert plan.features == (Choice("entity"), Choice("local", {"window": 3}))
    assert (plan.model.parameters["beta"], plan.model.parameters["epochs"]) == (0.5, 8)
    assert plan.aggregator == Choice("noisy_or", {"threshold": 0.8, "top": 0, "every": False})


def test_test_blocks(plan):
    assert plan.examples == (
        Example(
            "all lines",
            ("One.\nTwo.", 'She said "three".'),
            "2015-03-24",
            {"route": "9"},
            {"killed": ("2",), "victims": ("A", "B"), "speed": ()},
            (("town", "a", "b"), ("", "c", "4")),
        ),
    )


def test_relations_share_their_subject_which_is_the_first_key():
    plan = compile_text(
        "key year : date\n"
        "relation born(who: PERSON, home: place)\n"
        "relation holds(who: PERSON, degree: many phrase)"
    )
    assert plan.relation
    assert [key.name for key in plan.keys] == ["who", "year"]
    assert [(slot.name, slot.many) for slot in plan.slots] == [("home", False), ("degree", True)]
    assert plan.documents.query == phrase("{who}")


@pytest.mark.parametrize("name", sorted(set(keywords().values()) - {"id", "split"}))
def test_any_keyword_can_name_a_slot(name):
    plan = compile_text(
        f"slot other,\n  {name} : count\n"
        f"documents mentioning {name} and {name}\n"
        f"model local\nalias {name} : words\n"
        f'prefer {name} : "a" @\nconstraint {name} <= other + 1\n'
        f'test "t" {{\ntext "a"\nkey {name} = 1\nexpect {name} = 1\n}}'
    )
    assert plan.slots[1].name == plan.rules[0].slot == name
    assert plan.examples[0].expected == {name: ("1",)}


def test_the_parameters_of_a_plugin(tmp_path):
    parameters = (Parameter("tags", ()), Parameter("on", False), Parameter("file", "", path=True))
    offer = environment()
    offer.catalogue.types["mine"] = Descriptor("mine", "x:y", parameters=parameters)
    source = Source.of('slot a : mine(x, "y", on: true, file: "f.txt")', tmp_path / "a.ie")
    try:
        (choice,) = compile_spec(source, offer).plan.slots[0].type
    finally:
        del offer.catalogue.types["mine"]
    assert choice.parameters == {"tags": ("x", "y"), "on": True, "file": str(tmp_path / "f.txt")}


def test_a_spec_may_have_its_own_type_named_time():
    assert compile_text("slot at : time").slots[0].type == (Choice("time"),)
    assert compile_text("type time = code\nslot at : time").slots[0].type == (Choice("code"),)
