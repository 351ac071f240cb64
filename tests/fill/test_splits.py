"""Which rows are learned from and which are filled. No cell informs its own prediction."""

import pytest


def without(rows, *columns):
    return [{name: text for name, text in row.items() if name not in columns} for row in rows]


def printed(event):
    return {slot: [answer.value for answer in answers] for slot, answers in event.slots.items()}


def test_test_rows_are_filled_and_scored(project):
    results = project.run()
    assert [event.id for event in results] == ["jarra", "kell", "lorn"]
    expected = {
        "dead": [14],
        "homeless": [310],
        "agency": ["Gaultby Rescue"],
        "cause": ["snowmelt"],
    }
    assert printed(results["lorn"]) == expected
    assert (results.evaluation.method, results.evaluation.overall().right) == ("test rows", 12)


@pytest.mark.parametrize("cells", [("", "", "", ""), ("51", "14", "Lorn", "rain")])
def test_the_cells_of_a_test_row_change_only_the_score(project, cells):
    project.edit("flood.ie", "agency : ORG", "agency : ORG | known")
    before = list(project.run())
    project.edit("events.csv", "14,310,Gaultby Rescue,snowmelt", ",".join(cells))
    after = project.run()
    assert list(after) == before and after.evaluation.overall().right == 8


def test_with_no_test_rows_the_dev_rows_are_scored(project):
    project.edit("events.csv", ",test,", ",dev,")
    results = project.run()
    assert (results.evaluation.method, len(results)) == ("dev rows", 3)


def test_with_no_split_blank_cells_are_filled_and_known_ones_stay(project):
    project.write_rows(without(project.rows, "split"))
    project.edit("events.csv", "Lorn,14,310", "Lorn,,over 999")
    results = project.run()
    assert results["lorn"].slots["homeless"][0].qualifier == "at least"
    assert (printed(results["lorn"])["dead"], printed(results["lorn"])["homeless"]) == ([14], [999])
    assert results.evaluation.method == "cross-validation"
    assert results.evaluation.by_slot()["dead"].known == 11


def test_cross_validation_cannot_find_a_value_that_only_its_own_cell_knows(project):
    project.write_rows(without(project.rows, "split"))
    project.edit("flood.ie", "agency : ORG", "agency : known")
    tallies = project.run().evaluation.by_slot()
    assert (tallies["agency"].known, tallies["agency"].right, tallies["dead"].right) == (12, 0, 12)


def test_a_row_that_was_entered_twice_does_not_inform_itself(project):
    rows = without(project.rows, "split")
    project.write_rows([{**row, "id": row["id"] + copy} for row in rows for copy in "12"])
    project.edit("flood.ie", "agency : ORG", "agency : known")
    tallies = project.run().evaluation.by_slot()
    assert (tallies["agency"].known, tallies["agency"].right, tallies["dead"].right) == (24, 0, 24)


def test_folds_that_are_trained_on_workers_give_the_same_results(project):
    project.write_rows(without(project.rows, "split"))
    learned = []
    together = project.run("two", cache="own", workers=2, progress=lambda *s: learned.append(s))
    assert ("learning", 6, 6) in learned
    assert list(together) == list(project.run())
    assert project.read("two/model/model.json") == project.read("out/model/model.json")


def test_with_no_id_column_ids_follow_the_keys(project):
    project.write_rows(rows := without(project.rows, "id"))
    before = {event.keys["river"]: event.id for event in project.run()}
    project.write_rows(rows[:0:-1])
    assert {event.keys["river"]: event.id for event in project.run()} == before
    assert len(set(before.values())) == 3


def test_ids_are_never_features(project):
    before = {event.keys["river"]: event.slots for event in project.run()}
    project.write_rows([{**row, "id": f"n{99 - at}"} for at, row in enumerate(project.rows)])
    assert {event.keys["river"]: event.slots for event in project.run()} == before


@pytest.mark.parametrize("table", ["only test rows", "only keys"])
def test_with_nothing_to_learn_from_the_rules_fill_the_rows(project, table):
    project.edit("flood.ie", "model", 'prefer dead : "killed" @\nmodel')
    project.edit("events.csv", ",train,", ",test,")
    if table == "only keys":
        blanks = dict.fromkeys(("dead", "homeless", "agency", "cause"), "")
        project.write_rows([{**row, **blanks} for row in without(project.rows, "split")])
    assert printed(project.run()["lorn"])["dead"] == [14]


def test_a_run_with_no_row_to_fill_says_so_or_scores_itself(project):
    project.edit("events.csv", ",test,", ",train,")
    results = project.run()
    assert results.evaluation or any("split" in note for note in results.notes)
