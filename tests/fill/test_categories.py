"""A `category` is learned from the words of the sentences that show it."""

CAUSES = {
    "Arson": ("Detectives found petrol.", "Police held a suspect."),
    "Electrical": ("Inspectors blamed old wiring.", "A fuse had blown."),
    "Lightning": ("A storm had passed over.", "Thunder was heard."),
}
SPEC = 'slot cause : category\nslot deliberate : category { default "No" }'
FIRE = "A fire destroyed a warehouse. {} Crews stayed all night."
KNOWN = [
    (
        FIRE.format(signs[at % 2]),
        {"cause": cause if at else cause.upper(), "deliberate": ("No", "Yes")[cause == "Arson"]},
    )
    for cause, signs in CAUSES.items()
    for at in range(12)
]


def test_a_class_is_given_as_most_rows_spell_it_with_its_sentence(fill):
    slots = fill(SPEC, FIRE.format("Detectives found cans of petrol."), known=KNOWN).slots
    assert [(a.value, a.source, a.evidence[0].text) for (a,) in slots.values()] == [
        ("Arson", "derived", "Detectives found cans of petrol."),
        ("Yes", "derived", "Detectives found cans of petrol."),
    ]


def test_the_default_needs_no_sentence(fill):
    slots = fill(SPEC, FIRE.format("The wiring was old."), known=KNOWN).slots
    assert [(a.value, a.source) for (a,) in slots.values()] == [
        ("Electrical", "derived"),
        ("No", "default"),
    ]


def test_a_many_slot_takes_each_class_that_is_shown(values):
    both = FIRE.format("A fuse had blown. Thunder was heard.")
    found = values("slot cause : many category", both, known=KNOWN)
    assert found == {"cause": "Electrical | Lightning"}


def test_with_no_rows_only_rules_give_a_class(values):
    spec = 'slot cause : category\nimply cause = "Arson" : "petrol"'
    assert values(spec, FIRE.format("Detectives found petrol.")) == {"cause": "Arson"}
    assert values(spec, FIRE.format("A fuse had blown.")) == {}
