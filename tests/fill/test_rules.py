"""`prefer`, `forbid` and `imply`, with and without known events."""

TOLL = 'slot dead, hurt : count\nprefer dead : "killed" @\n'
BARE = "slot dead : count\n"
KILLED = [(f"It killed {n} people and hurt {n + 20} more.", {"dead": n}) for n in range(2, 14)]


def test_rules_work_with_no_known_events(fill):
    event = fill(TOLL, "It hit 3 towns and KILLED\r\neight.")
    (answer,) = event.slots["dead"]
    assert (answer.value, answer.source, answer.evidence[0].text) == (8, "text", "eight")
    assert answer.rules == ('prefer dead : "killed" @',)
    assert event.slots["hurt"] == ()


def test_nothing_is_guessed_with_neither_rules_nor_events(values):
    assert values(BARE, "It killed 8.") == {}


def test_known_events_work_with_no_rules(values):
    assert values(BARE, "It hurt 4 more and killed 77 people.", known=KILLED) == {"dead": "77"}


def test_a_pattern_stays_inside_a_sentence(values):
    assert values(BARE + 'prefer dead : "toll" ... @', "It took a toll. Then 8 left.") == {}


def test_a_pattern_reaches_over_a_qualifier(values):
    assert values(TOLL, "It killed more than a dozen.") == {"dead": "at least 12"}


def test_the_table_can_overrule_prefer(values):
    spec, text = BARE + 'prefer dead : "hurt" @', "It killed 77 people and hurt 90 more."
    assert values(spec, text) == {"dead": "90"}
    assert values(spec, text, known=KILLED) == {"dead": "77"}


def test_the_table_cannot_overrule_forbid(fill):
    event = fill(BARE + 'forbid dead : "killed" @', "It killed 77 people.", known=KILLED)
    assert event.slots["dead"] == () and event.lost["dead"] == "rule"


def test_forbid_beats_prefer_in_its_own_slot_only(values):
    spec = TOLL + 'prefer hurt : "killed" @\nforbid dead : @ "cattle"'
    assert values(spec, "It killed 40 cattle.") == {"hurt": "40"}


def test_a_forbidden_name_does_not_come_back_in_part(values):
    spec = 'slot by : ORG\nprefer by : "said" ... @\nforbid by : "said" @'
    assert values(spec, "It fell, said Norvale Air Lines.") == {}


def test_imply_gives_a_value_that_rests_on_its_words(fill):
    event = fill(TOLL + 'imply dead = 0 : "everyone" ... "safe"', "Everyone is now safe.")
    (answer,) = event.slots["dead"]
    assert (answer.value, answer.source) == (0, "derived")
    assert answer.evidence[0].text == "Everyone is now safe"
    assert event.slots["hurt"] == ()


def test_forbid_beats_imply(values):
    spec = BARE + 'imply dead = 0 : "everyone is safe"\nforbid dead : "hope" @'
    assert values(spec, "We know everyone is safe.") == {"dead": "0"}
    assert values(spec, "We hope everyone is safe.") == {}


def test_a_correction_beats_forbid(project):
    project.edit("flood.ie", "model", 'forbid dead : "killed" @\ncorrections "fixes.csv"\nmodel')
    project.write("fixes.csv", "id,slot,value\nlorn,dead,14\n")
    results = project.run()
    assert [(a.value, a.source) for a in results["lorn"].slots["dead"]] == [(14, "manual")]
    assert 13 not in [answer.value for answer in results["kell"].slots["dead"]]


def test_a_rule_alone_gives_a_whole_name(values):
    spec = 'slot by : ORG\nprefer by : "by" @'
    assert values(spec, "It was run by Norvale Air Lines.") == {"by": "Norvale Air Lines"}


def test_a_rule_for_one_term_of_a_list_does_not_take_the_sum(values):
    spec = 'slot crew, saved : count\nprefer crew : @ "crew"\nprefer saved : @ "were saved"'
    assert values(spec, "All 144 passengers and 6 crew were saved.") == {
        "crew": "6",
        "saved": "150",
    }
