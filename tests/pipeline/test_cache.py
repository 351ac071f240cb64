"""A run redoes what is stale and nothing else, and its results follow from its inputs alone."""

import random
import textwrap

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ietool import InputError
from ietool.models import cascade
from ietool.text import parser, skim

EDITS = {
    "a rule": ("flood.ie", "\nmodel", '\nforbid dead : "killed" @\nmodel'),
    "an option": ("flood.ie", "agency : ORG", "agency : ORG { threshold 0.9999 }"),
    "an imported file": (
        "names.ie",
        'drop "Service"',
        '"Gaultby Rescue" <-> "Lorn Valley Lifeboats"',
    ),
    "a word list": ("causes.txt", "snowmelt", "Snowmelt"),
    "a known cell": ("events.csv", "Arne,3,200", "Arne,40,200"),
    "a test cell": ("events.csv", "Lorn,14", "Lorn,15"),
    "a split": ("events.csv", "isel,train", "isel,test"),
    "a known document": ("news.jsonl", "killed 4 people", "missed 4 people"),
    "a new document": ("news.jsonl", "killed 13 people", "killed 31 people"),
}


def outcome(results):
    files = (results.path("events.jsonl"), results.model_folder / "arrays.npz")
    return [path.read_bytes() for path in files], results.evaluation


@settings(derandomize=True, deadline=None, max_examples=2)
@given(st.lists(st.sampled_from(list(EDITS)), min_size=1, max_size=2, unique=True))
@example(list(EDITS)[::-1])
def test_after_any_edits_a_warm_run_equals_a_cold_one(new_project, edits):
    project = new_project()
    seen = [outcome(project.run())]
    for number, edit in enumerate(edits):
        project.edit(*EDITS[edit])
        warm = outcome(project.run())
        assert warm == outcome(project.run(f"cold{number}", cache=f"cache{number}")), edit
        assert warm not in seen, f"{edit} changes no result, so it tests nothing"
        seen.append(warm)


def test_going_back_to_earlier_inputs_brings_their_results_back(project):
    name, old, new = EDITS["a new document"]
    first = outcome(project.run())
    project.edit(name, old, new)
    project.run()
    project.edit(name, new, old)
    assert outcome(project.run()) == first


@pytest.mark.parametrize("split", [True, False], ids=["test rows", "cross-validation"])
def test_the_order_of_rows_and_documents_makes_no_difference(project, split):
    rows = [{k: v for k, v in row.items() if split or k != "split"} for row in project.rows]
    documents = project.documents
    documents += [{**d, "id": f"more-{d['id']}", "text": d["text"][:45]} for d in documents[8:]]

    def run(name):
        project.write_rows(rows)
        project.write_documents(documents)
        results = project.run(name, cache=f"{name}-cache")
        arrays = (results.model_folder / "arrays.npz").read_bytes()
        return {event.id: event for event in results}, arrays

    ordered = run("ordered")
    random.Random(1).shuffle(rows)
    random.Random(2).shuffle(documents)
    assert run("shuffled") == ordered


@pytest.mark.parametrize(
    "typeset",
    [
        lambda text: text.replace("'", "’").replace(" - ", " – "),
        lambda text: text.replace("flood", "flo\u00adod").replace("a day.", "a day.[3]"),
        lambda text: textwrap.fill(text, 24, break_long_words=False, break_on_hyphens=False),
    ],
)
def test_typography_changes_no_value_and_no_confidence(project, typeset):
    ending = f" The town's school shut for a day. See {'www' * 50}.org"
    documents = [
        {**d, "text": d["text"].replace("It killed", "It - like Storm Ada's - killed") + ending}
        for d in project.documents
    ]

    def run(change):
        project.write_documents([{**d, "text": change(d["text"])} for d in documents])
        slots = (answers for event in project.run() for answers in event.slots.values())
        return [(answer.value, answer.confidence) for answers in slots for answer in answers]

    assert run(typeset) == run(str) != []


def test_no_sentence_is_parsed_twice_after_an_alias_edit(project, monkeypatch):
    parsed, parse = [], parser.parse_sentences
    monkeypatch.setattr(parser, "parse_sentences", lambda s: parsed.extend(s) or parse(s))
    project.edit("flood.ie", "parse: 0", "parse: 0.5")
    project.run()
    assert parsed
    project.edit(*EDITS["an imported file"])
    assert [answer.value for answer in project.run()["lorn"].slots["agency"]] == [
        "Lorn Valley Lifeboats"
    ]
    assert len(parsed) == len(set(parsed))


def test_an_alias_that_changes_no_match_is_applied_without_learning_again(project, monkeypatch):
    learned, learn = [], cascade.learn
    monkeypatch.setattr(cascade, "learn", lambda *given: learned.append(1) or learn(*given))
    project.run()
    assert learned
    learned.clear()
    project.edit(
        "flood.ie", "\nmodel", '\nalias "Gaultby Rescue" <-> "Lorn Lifeboat Society"\nmodel'
    )
    warm = project.run()
    assert [answer.value for answer in warm["lorn"].slots["agency"]] == ["Lorn Lifeboat Society"]
    assert not learned
    assert outcome(warm) == outcome(project.run("cold", cache="empty"))


@pytest.mark.parametrize("edit", ["a rule", "an imported file"])
def test_no_text_is_skimmed_again_after_an_edit_of_the_spec(project, monkeypatch, edit):
    skimmed, score = [], skim.score
    monkeypatch.setattr(skim, "score", lambda *given: skimmed.append(1) or score(*given))
    before = outcome(project.run())
    assert skimmed
    skimmed.clear()
    project.edit(*EDITS[edit])
    assert outcome(project.run()) != before and not skimmed


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"rubbish" * 999,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096].ljust(len(data), b"\xff"),
    ],
    ids=["overwritten", "cut short", "bad pages"],
)
def test_a_damaged_cache_is_made_again(project, damage):
    first = outcome(project.run())
    databases = list((project.folder / "cache").rglob("*.sqlite"))
    assert len(databases) >= 2
    for path in databases:
        path.write_bytes(damage(path.read_bytes()))
    assert outcome(project.run("again")) == first


def test_a_cache_that_cannot_be_made_is_named(project):
    with pytest.raises(InputError, match=r"(?s)causes\.txt.*--cache"):
        project.run(cache="causes.txt")


def test_a_result_file_that_was_removed_is_written_again(project):
    table = project.run().path("events.csv")
    before = table.read_bytes()
    table.unlink()
    assert project.run().path("events.csv").read_bytes() == before
