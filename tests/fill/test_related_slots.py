"""What the table shows of how its columns bear on each other."""

from itertools import product

FIRST, LAST = "Ann Carl Eva Hugo Ida Max".split(), "Marsh Oakes Pike Reed Stone Vale".split()
NAMES = [f"{first} {last}" for first, last in product(FIRST, LAST)]
ROLES = """
slot buyer, seller : PERSON
prefer buyer  : @ "bought"
prefer seller : @ "sold"
"""
BOTH = "Tom Dunn bought a farm in May. Tom Dunn sold a farm in June."


def sales(sellers):
    return [
        (f"{buyer} bought a farm. {seller} sold a farm.", {"buyer": buyer, "seller": seller})
        for buyer, seller in zip(NAMES, sellers, strict=True)
    ]


def test_one_name_fills_only_one_of_two_slots_that_never_share_one(values):
    known = sales(NAMES[7:] + NAMES[:7])
    assert list(values(ROLES, BOTH, known=known).values()) == ["Tom Dunn"]
    found = values(ROLES, "Tom Dunn bought a farm. Lee Cole sold a farm.", known=known)
    assert found == {"buyer": "Tom Dunn", "seller": "Lee Cole"}


def test_it_fills_both_if_some_rows_do_so_or_if_few_are_known(values):
    both = {"buyer": "Tom Dunn", "seller": "Tom Dunn"}
    assert values(ROLES, BOTH, known=sales(NAMES[:8] + NAMES[:7:-1])) == both
    assert values(ROLES, BOTH, known=sales(NAMES[7:] + NAMES[:7])[:7]) == both


def test_one_number_fills_only_one_of_two_slots_that_always_differ(values):
    spec = 'slot won, lost : count\nprefer won : @ "votes"\nprefer lost : @ "votes"'
    text = "She had {} votes. He had {} votes."
    known = [
        (text.format(*(90 + at, 40 + at)[:: at % 2 or -1]), {"won": 90 + at, "lost": 40 + at})
        for at in range(12)
    ]
    assert list(values(spec, "She had 70 votes.", known=known).values()) == ["70"]


def floods(*, rescued):
    """Nobody has filled in the victim of a flood in which someone was rescued."""
    text = "The flood swept away {}, who {}."
    return [
        *((text.format(name, "drowned"), {"dead": 1, "victim": name}) for name in NAMES),
        *((text.format(name, "was rescued"), rescued) for name in NAMES),
    ]


def test_a_blank_is_none_where_the_count_that_it_goes_with_is_zero(values):
    spec = "slot dead : count\nslot victim : PERSON"

    def victim(fate, known):
        return values(spec, f"The flood swept away Tom Dunn, who {fate}.", known=known).get(
            "victim"
        )

    counted = floods(rescued={"dead": 0})
    assert (victim("drowned", counted), victim("was rescued", counted)) == ("Tom Dunn", None)
    assert victim("was rescued", floods(rescued={})) == "Tom Dunn"
