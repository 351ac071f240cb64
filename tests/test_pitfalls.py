"""Faults that users have met in other tools, each as a small input for this one.

Others of the kind are tested with their subjects: a worker that raises and a model from the future
in pipeline/, `slotdead` in language/, dates in cells in read/, and infoboxes in wikipedia/.
"""

import gc
import sys

import pytest

from ietool import Extractor, InputError
from ietool.records import Case, Document, Event, Excerpt
from ietool.specs import compile_text
from ietool.text import spacy_model, tokens, words
from ietool.values import count, digits

NUMBERS = "two three four five six seven nine ten eleven twelve".split()


def printed(event, slot):
    return [answer.value for answer in event.slots[slot]]


def test_the_evidence_is_the_occurrence_that_states_the_value(fill):
    known = [
        (f"{NUMBERS[at - 3].title()} crew boarded. {word.title()} died.", {"dead": word})
        for at, word in enumerate(NUMBERS)
    ]
    event = fill("slot dead : count", "Eight crew boarded. Eight died.", known=known)
    assert printed(event, "dead") == [8] and event.slots["dead"][0].evidence[0].start == 20


def test_a_full_stop_does_not_keep_a_name_from_matching(project):
    project.edit("news.jsonl", "Rescue.", "Inc., of the town.")
    project.edit("events.csv", "Rescue", "Inc")
    tally = project.run().evaluation.by_slot()["agency"]
    assert tally.known == tally.findable == tally.right == 3


def test_candidates_may_overlap(fill):
    spec = """slot operator : ORG
slot flight : code
slot country : place(country)
prefer operator : "of" @ "Flight"
prefer flight : "Flight" @
prefer country : @ "Flight" """
    event = fill(spec, "The loss of Air France Flight 447")
    assert [printed(event, slot) for slot in event.slots] == [["Air France"], ["447"], ["France"]]


@pytest.mark.parametrize("order", [1, -1])
def test_a_short_name_and_a_full_one_are_one_value(fill, order):
    spec = 'slot craft : many PRODUCT\nalias craft : prefixes\nprefer craft : @ ("fell" | "was")'
    text = " ".join(["The Airbus fell.", "The Airbus A320-211 was old."][::order])
    assert printed(fill(spec, text), "craft") == ["Airbus A320-211"]


@pytest.mark.parametrize("dash", "-–")
def test_a_model_number_is_one_name_and_no_count(fill, dash):
    spec = 'slot craft : PRODUCT\nslot dead : count\nprefer craft, dead : "a" @ "fell", @ "fell"'
    event = fill(spec, f"Then a Boeing 737{dash}800 fell.")
    assert printed(event, "craft") == ["Boeing 737-800"] and event.lost["dead"] == "candidate"


def test_a_count_is_not_swallowed_by_the_date_beside_it(fill):
    spec = 'slot moved : count\nprefer moved : "reached" @'
    assert printed(fill(spec, "Evacuations reached five thousand last week."), "moved") == [5000]


@pytest.mark.parametrize(
    ("setting", "written", "expected"),
    [
        ("", "2015-03-24", "2015-03-24"),
        ("", "24 March 2015", "2015-03-24"),
        ("corpus { dates day_first }", "3/4/2012", "2012-04-03"),
        ("corpus { dates month_first }", "3/4/2012", "2012-03-04"),
    ],
)
def test_dates_in_text(fill, setting, written, expected):
    spec = f'slot day : date\nprefer day : "on" @\n{setting}'
    assert printed(fill(spec, f"It fell on {written}."), "day") == [expected]


def test_memory_levels_off_on_words_that_never_repeat():
    spec = 'slot by : ORG\nslot dead : count\nprefer by : "by" @'
    extractor = Extractor.train(compile_text(spec), [])
    memos = [words._pieces, tokens.word_shape, tokens.word_stem, digits.read_digits, count.count]
    assert all(memo.cache_info().maxsize for memo in memos)

    def held_after(batch):
        """Objects that are kept, besides those in the bounded memos."""
        text = " ".join(f"Run by Q{batch}x{n} for {batch}{n}." for n in range(500))
        extractor.fill([Case(Event("e"), (Excerpt(Document("d", text)),))])
        for memo in memos:
            memo.cache_clear()
        for its_type in extractor.schema.types:
            assert its_type.short_forms.cache_info().maxsize
            its_type.short_forms.cache_clear()
        gc.collect()
        return sys.getallocatedblocks()

    held = [held_after(batch) for batch in range(1, 7)]
    assert held[-1] - held[2] < 500, held


def test_no_spacy_model_and_no_network_is_an_early_message(project, monkeypatch):
    async def offline(*_):
        raise OSError("no route")

    installed = spacy_model.folder()
    monkeypatch.setattr(spacy_model, "_fetch", offline)
    monkeypatch.setattr(spacy_model, "folder", spacy_model.folder.__wrapped__)
    monkeypatch.setenv(spacy_model.SETTING, "en_not_installed")
    with pytest.raises(InputError, match=f"(?s)not installed.*help: .*{spacy_model.SETTING}"):
        project.run()
    assert not (project.folder / "cache").exists()
    monkeypatch.setenv(spacy_model.SETTING, str(installed))
    assert len(project.run()) == 3


def test_an_empty_article_or_none_leaves_a_row_blank(project):
    project.edit("flood.ie", 'mentioning "{river} flood"', "by event")
    *others, kell, _ = [{**d, "event": d["id"][3:].lower()} for d in project.documents]
    project.write_documents([{**others[0], "text": ""}, *others[1:], {**kell, "text": ""}])
    results = project.run()
    assert printed(results["jarra"], "dead") == [12]
    assert not any((*results["kell"].slots.values(), *results["lorn"].slots.values()))
    assert any("No document" in note and "lorn" in note for note in results.notes)


def test_a_table_with_only_a_header_is_named(project):
    project.write("events.csv", project.read("events.csv").splitlines()[0])
    with pytest.raises(InputError, match=r"events\.csv.*no rows"):
        project.run()


def test_a_slot_that_matches_no_text_is_noted_and_the_others_run(project):
    project.edit("events.csv", "Rescue", "Rescuers")
    results = project.run()
    assert printed(results["lorn"], "dead") == [14]
    (note,) = [note for note in results.notes if "agency" in note]
    assert "9" in note and "by Rescuers" in note
    assert note.count("by Rescue") > note.count("by Rescuers"), "no near miss is shown"


def test_the_order_of_slots_never_decides_between_equal_values(fill):
    known = [
        (f"It had {crew} crew, and {dead} died.", {"crew": crew, "dead": dead})
        for at, crew in enumerate(NUMBERS)
        for dead in [NUMBERS[at - at % 2]]
    ]
    one, other = (
        fill(f"slot {slots} : count", "In all, eight died.", known=known).slots
        for slots in ("crew, dead", "dead, crew")
    )
    assert one == other and one["dead"][0].value == 8 and one["crew"] == ()


def test_a_console_that_lacks_a_letter_does_not_crash_the_run(project):
    for name in ("events.csv", "news.jsonl"):
        project.edit(name, "Gaultby", "Łódź")
    project.run()
    (project.folder / "out/events.csv").unlink()
    legacy = {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = ("run", "flood.ie", "--out", "out", "--cache", "cache")
    status, shown = project.command(*arguments, **legacy, LC_ALL="C")
    assert status == 0 and "Lorn" in shown, shown
    assert "Łódź Rescue" in project.read("out/events.csv")


@pytest.mark.parametrize("name", ["date", "model", "type"])
def test_a_slot_may_share_its_name_with_a_keyword(fill, name):
    event = fill(f'slot {name} : count\nprefer {name} : "killed" @', "It killed 8.")
    assert printed(event, name) == [8]
