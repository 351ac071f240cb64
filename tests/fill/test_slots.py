"""Qualifiers, aliases, and the options of a slot."""

from itertools import permutations

import pytest

KILLED = [(f"The flood killed {n} people in {n + 20} towns.", {"dead": n}) for n in range(2, 14)]
NAMED = [
    (f"The flood drowned {one} and {other}. Mayor {mayor} spoke.", {"victims": f"{one} | {other}"})
    for first in ("Ann", "Carl", "Eva", "Hugo")
    for last in ("Marsh", "Oakes", "Pike")
    for one, other, mayor in [(f"{first} {last}", f"Tom {last}ley", f"Sam {first}son")]
]


def toll(options=""):
    braces = f"{{ {options} }}" if options else ""
    return f'slot dead : count {braces}\nprefer dead : "killed" @\n'


@pytest.mark.parametrize("known", [(), KILLED], ids=["rules", "learned"])
@pytest.mark.parametrize(
    ("amounts", "expected"),
    [
        (["over 100"], "at least 100"),
        (["about 100"], "about 100"),
        (["up to 100"], "up to 100"),
        (["over 100", "154"], "154"),
        (["over 100", "more than 100", "154"], "154"),
        (["over 100", "at least 154"], "at least 154"),
        (["about 150", "154"], "154"),
        (["at least 8", "8"], "8"),
        (["100 to 150"], "at least 100"),
    ],
)
def test_a_bound_is_kept_and_supports_a_later_figure(values, amounts, expected, known):
    texts = [f"The flood killed {amount} people." for amount in amounts]
    assert values(toll(), *texts, known=known) == {"dead": expected}


def test_a_bound_is_not_made_exact_by_another_use_of_its_number(values):
    text = "The flood killed over 100 people. It hit 100 towns."
    assert values(toll(), text, known=KILLED) == {"dead": "at least 100"}


@pytest.mark.parametrize(
    ("pick", "expected"), [("earliest", 20), ("latest", 30), ("largest", 45), ("smallest", 11)]
)
def test_pick(values, pick, expected):
    texts = [f"It killed {amount}." for amount in (20, 45, 11, 30)]
    assert values(toll(f"pick {pick}"), *texts) == {"dead": str(expected)}


def test_pick_passes_over_numbers_that_are_about_something_else(values):
    assert values(toll("pick largest"), "It killed 8.", "It hit 900 homes.") == {"dead": "8"}


def test_pick_passes_over_a_number_that_is_out_of_range(values):
    spec = toll("pick smallest") + "constraint dead >= 10"
    assert values(spec, "It killed 45.", "It killed 3.", "It killed 20.") == {"dead": "20"}


def test_a_default_stands_in_only_for_silence(fill):
    (answer,) = fill(toll("default 0"), "It hit 3 towns.").slots["dead"]
    assert (answer.value, answer.source, answer.evidence) == (0, "default", ())
    (answer,) = fill(toll("default 0"), "It killed 3.").slots["dead"]
    assert (answer.value, answer.source) == (3, "text")
    assert fill(toll("default 0")).lost == {"dead": "document"}


def test_a_default_does_not_replace_a_figure_that_is_in_doubt(fill):
    event = fill(toll("default 0  threshold 0.999"), "It killed 3.")
    assert (event.slots["dead"], event.lost) == ((), {"dead": "threshold"})


def test_the_tables_commonest_value_is_never_a_guess(values):
    known = [(f"The flood killed 2 people in {n} towns.", {"dead": 2}) for n in range(5, 17)]
    assert values("slot dead : count", "The flood killed people in towns.", known=known) == {}


def test_a_threshold(values):
    assert values(toll("threshold 0.999"), "It killed 3.") == {}


def test_many_gives_each_value_once(values):
    text = "The flood drowned Ida Reyes and Max Dunn. Mayor Lee Cole spoke. Reyes was a nurse."
    found = values("slot victims : many PERSON", text, known=NAMED)
    assert found == {"victims": "Ida Reyes | Max Dunn"}


def test_a_slot_that_is_not_many_takes_any_one_of_a_cells_values(values):
    text = "The flood drowned Ida Reyes and Max Dunn. Mayor Lee Cole spoke."
    assert values("slot victims : PERSON", text, known=NAMED)["victims"] in (
        "Ida Reyes",
        "Max Dunn",
    )


def test_a_blank_cell_is_unknown_unless_it_means_none(project):
    project.write_rows(
        [{**row, "dead": ""} if 2 <= at < 9 else row for at, row in enumerate(project.rows)]
    )
    assert [answer.value for answer in project.run()["lorn"].slots["dead"]] == [14]
    project.edit("flood.ie", "slot dead,", "slot dead : count { blank means none }\nslot")
    assert project.run()["lorn"].slots["dead"] == ()


def test_a_label_is_evidence_unless_only_makes_it_a_condition(fill):
    spec, text = 'slot by : {}\nprefer by : "blamed" @', "The mayor blamed {} for the flood."
    assert fill(spec.format("ORG"), text.format("Germany")).slots["by"][0].value == "Germany"
    assert fill(spec.format("only ORG"), text.format("NASA")).slots["by"][0].value == "NASA"
    event = fill(spec.format("only ORG"), text.format("Germany"))
    assert event.slots["by"] == () and event.lost["by"] == "type"


def test_aliases_pool_votes(values):
    spec = 'slot by : ORG\nprefer by : "by" @ "."\n'
    texts = [f"It was run by {name}." for name in ("Tessel", "Tessel", "KLM", "KLM", "Dutchair")]
    assert values(spec + 'alias "KLM" <-> "Dutchair"', *texts) == {"by": "Dutchair"}
    assert values(spec + 'alias "Tessel" <-> "Dutchair"', *texts) == {"by": "Dutchair"}


def test_a_short_name_never_merges_two_full_ones(values):
    spec = 'slot craft : many PRODUCT\nalias craft : prefixes\nprefer craft : "an" @ "fell"'
    text = "First an Airbus A320 fell. Then an Airbus A330 fell. So an Airbus fell twice."
    assert values(spec, text) == {"craft": "Airbus A320 | Airbus A330"}


def test_two_words_stand_alone_beside_a_weaker_and_longer_name(values):
    spec = 'slot who : phrase\nprefer who : "named" @ "as"\nprefer who : @ "spoke"'
    text = "Police named Mary Shaw as the driver. " * 2 + "Mayor Mary Shaw spoke."
    assert values(spec, text) == {"who": "Mary Shaw"}


def test_a_town_gives_its_country_and_says_so(fill):
    event = fill('slot country : place(country)\nprefer country : "near" @', "It fell near Sochi.")
    (answer,) = event.slots["country"]
    assert (answer.value, answer.source, answer.evidence[0].text) == ("Russia", "derived", "Sochi")


def test_the_table_teaches_which_of_two_clocks_it_keeps(values):
    text = "The tremor struck at {}:{} p.m. local time ({:02}:{} UTC), and was felt widely."
    times = [(1 + at % 11, 10 + at) for at in range(24)]
    known = [(text.format(h, m, h + 3, m), {"at": f"{h + 3}:{m}"}) for h, m in times]
    assert values("slot at : time", text.format(4, 55, 7, 55), known=known) == {"at": "07:55"}


def test_a_count_far_above_those_of_the_table_is_as_sure_as_a_usual_one(fill):
    text = "The crash hurt {} people on Friday. Police held Bo Ray at {} Elm Street."
    tolls = {"two": 2, "three": 3, "four": 4}
    known = [(text.format(w, 200 + n), {"hurt": n}) for w, n in tolls.items()] * 5
    usual, rare = (
        fill("slot hurt : count", text.format(toll, 900), known=known).slots["hurt"][0]
        for toll in ("three", 230)
    )
    assert (usual.value, rare.value) == (3, 230)
    assert rare.confidence == pytest.approx(usual.confidence, abs=0.002)


def test_a_menu_and_a_byline_do_not_move_the_lead(fill):
    story = (
        "The club said on Monday that it has sold {} seats.\n\n" * 4 + "It was a fine day. " * 40
    )
    orders = list(permutations((20, 30, 40, 50)))
    known = [(story.format(*order), {"seats": order[0]}) for order in orders]
    clean, scraped = (
        fill("slot seats : count", head + story.format(35, 25, 45, 55), known=known).slots["seats"]
        for head in ("", "Home\n\nSport\n\nBy Ann Lee, staff writer\n\n")
    )
    assert [answer.value for answer in (*clean, *scraped)] == [35, 35]
    assert scraped[0].confidence == pytest.approx(clean[0].confidence, abs=0.02)


def test_names_and_places_are_found_in_a_text_put_in_lower_case(values):
    spec = 'slot chief : PERSON\nslot town : place(town)\nprefer chief : "said" @ ","\n'
    text = "a fire broke out in lyon on friday, said ann lee, who led the brigade."
    text += " it burned through the night and was out by the morning." * 3
    assert values(f'{spec}prefer town : "out in" @', text) == {"chief": "ann lee", "town": "Lyon"}


def test_a_cell_that_ends_in_a_long_rule_of_dashes_is_read(fill):
    known = [("The mayor blamed Acme.", {"by": "Acme" + "-" * 3000})]
    event = fill('slot by : ORG\nprefer by : "blamed" @', "The mayor blamed Acme.", known=known)
    assert event.slots.keys() == {"by"}
