"""A blank cell beside a silent text teaches "not stated". One not yet filled in does not."""

SPEC = "slot depth : quantity(km)\nslot dead : count"
QUAKE = "A quake struck the town and killed {} people."
DEEP = " It had a depth of {} km."
AWAY = (" It was felt {} km away.", " Its centre lay {} km offshore.", " Roads shut for {} km.")


def quakes(*, stated):
    """A third of the rows have a depth. Few of those also have a distance."""
    for at in range(60):
        text = QUAKE.format(70 + at) + DEEP.format(5 + at) * stated(at)
        text += AWAY[at // 3 % 3].format(100 + at) * (at % 3 > 0 or at % 30 == 0)
        yield text, {"dead": 70 + at} | ({} if at % 3 else {"depth": 5 + at})


def test_a_table_that_was_made_by_reading_takes_no_next_best_value(values):
    known = list(quakes(stated=lambda at: at % 3 == 0))
    silent = QUAKE.format(9) + AWAY[2].format(300)
    assert values(SPEC, silent, known=known) == {"dead": "9"}
    assert values(SPEC, silent + DEEP.format(80), known=known) == {"dead": "9", "depth": "80 km"}


def test_a_column_that_was_only_begun_is_filled_surely(fill):
    known = list(quakes(stated=lambda _: True))
    (depth,) = fill(SPEC, QUAKE.format(9) + DEEP.format(80), known=known).slots["depth"]
    assert (depth.value, depth.confidence > 0.9) == ("80 km", True)
