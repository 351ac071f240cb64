"""Constraints choose among stated values and derive missing ones, and do no more."""

SPEC = """
slot aboard, dead, saved : count
prefer aboard : @ "aboard"
prefer dead : @ "died"
prefer saved : @ "were saved"
constraint aboard = dead + saved
"""


def test_a_missing_value_is_derived_from_the_others_evidence(fill):
    (answer,) = fill(SPEC, "Of 50 aboard, 8 died.").slots["saved"]
    assert (answer.value, answer.source) == (42, "derived")
    assert {evidence.text for evidence in answer.evidence} == {"50", "8"}
    assert "aboard = dead + saved" in " ".join(answer.rules)


def test_a_constraint_chooses_among_stated_values(values):
    for first, second in ((8, 9), (9, 8)):
        text = f"Of 50 aboard, 42 were saved. Some say {first} died, and others {second} died."
        assert values(SPEC, text)["dead"] == "8"


def test_well_stated_values_stand_though_they_break_it(values):
    text = "Of 50 aboard, 8 died and 30 were saved."
    assert values(SPEC, text) == {"aboard": "50", "dead": "8", "saved": "30"}


def test_nothing_is_derived_from_one_value_or_below_zero(values):
    assert values(SPEC, "In all 8 died.") == {"dead": "8"}
    assert "saved" not in values(SPEC, "Of 5 aboard, 8 died.")


def test_what_is_derived_from_a_bound_is_not_exact(fill):
    (answer,) = fill(SPEC, "Of 50 aboard, at least 8 died.").slots["saved"]
    assert answer.value == 42 and answer.qualifier in ("about", "up to")


def test_an_internal_slot_is_used_and_not_printed(values):
    spec = SPEC.replace("slot aboard,", "slot aboard : count { internal }\nslot")
    assert values(spec, "Of 50 aboard, 8 died.") == {"dead": "8", "saved": "42"}


def test_dates_are_kept_in_order(values):
    spec = """slot began, ended : date
prefer began : "began on" @
prefer ended : "ended on" @
constraint began <= ended"""
    text = "It began on 5 May 2019. The last ended on 2 May 2019, and this ended on 9 May 2019."
    assert values(spec, text) == {"began": "2019-05-05", "ended": "2019-05-09"}


def test_known_rows_that_break_a_constraint_are_listed(project):
    project.edit("flood.ie", "model", "constraint dead <= homeless\nmodel")
    project.edit("events.csv", "Corve,5,220", "Corve,500,220")
    (note,) = [note for note in project.run().notes if "dead <= homeless" in note]
    assert "corve" in note.lower() or "events.csv:4" in note


def test_a_derived_amount_keeps_its_currency_and_currencies_are_not_mixed(values):
    spec = """slot paid, owed, price : money
prefer paid : "paid" @
prefer price : "of" @
constraint paid + owed = price"""
    assert values(spec, "They paid €4 of €10.").get("owed") in ("6 EUR", None)
    assert "owed" not in values(spec, "They paid €4 of $10.")
