"""The commands that compare, tune, inspect and export."""

import json

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from typer.testing import CliRunner

from ietool import InputError, Resources, load_plan
from ietool.cli import app
from ietool.evaluate.experiments import tune


@pytest.fixture(scope="module")
def floods(new_project):
    return new_project()


@pytest.fixture
def ietool(floods, monkeypatch):
    monkeypatch.chdir(floods.folder)

    def call(command, options=""):
        arguments = [command, "flood.ie", *options.split()]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return [line.split() for line in result.output.splitlines()]

    return call


def row(lines, name):
    return next(line[1:] for line in lines if line[:1] == [name])


def test_compare_tests_the_others_against_the_best(ietool):
    lines = ietool("compare", "--model majority --model cascade")
    assert float(row(lines, "cascade")[2]) > float(row(lines, "majority")[2])
    assert float(row(lines, "majority")[5]) < 0.1


def test_ablate_ends_with_the_first_group_alone(ietool):
    assert sum(line[:1] == ["entity"] for line in ietool("ablate", "--model local")) == 5


def test_tune_prefers_a_threshold_that_lets_values_through(ietool):
    lines = ietool("tune", "--model local --try threshold=1,0.3 --folds 2")
    assert lines[-1] == ["Best:", "threshold:", "0.3"]


def test_a_threshold_scores_the_same_beside_others_as_alone(floods):
    def scores(*thresholds):
        resources = Resources(cache=floods.folder / "cache")
        plan = load_plan(floods.folder / "flood.ie")
        trials = tune(plan, {"threshold": thresholds}, resources, fold_count=2)
        return {trial.name: trial.evaluation for trial in trials}

    together = scores(1, 0.1)
    assert together == scores(1) | scores(0.1)
    assert together["threshold: 1"] != together["threshold: 0.1"]


@pytest.mark.parametrize("setting", ["speed=1", "threshold=7", "top=many", "top"])
def test_tune_refuses_a_bad_setting(ietool, setting):
    with pytest.raises(InputError, match=setting.partition("=")[0]):
        ietool("tune", f"--model local --try {setting}")


def test_labels_counts_the_training_rows_only(ietool):
    assert row(ietool("labels"), "dead") == ["9", "9", "CARDINAL"]


@pytest.mark.parametrize(
    ("model", "word"), [("cascade", "kill"), ("memm", "->"), ("majority", "CARDINAL")]
)
def test_weights_are_named(ietool, model, word):
    assert word in str(ietool("weights", f"--model {model}"))


def test_the_four_exports_agree_and_slice_the_text(ietool, floods):
    for form in ("jsonl", "brat", "conll", "docbin"):
        ietool("export", f"--format {form} --out labels.{form}")
    texts = {document["id"]: document["text"] for document in floods.documents}
    spans = [
        (span["label"], texts[line["document"]][span["start"] : span["end"]])
        for line in map(json.loads, floods.read("labels.jsonl").splitlines())
        for span in line["spans"]
        if span["label"] != "NIL"
    ]
    assert ("dead", "3") in spans

    docs = list(DocBin().from_disk(floods.folder / "labels.docbin").get_docs(Vocab()))
    assert [(entity.label_, entity.text) for doc in docs for entity in doc.ents] == spans
    assert all(doc.text == texts[doc.user_data["document"]] for doc in docs)

    brat = []
    for path in sorted((floods.folder / "labels.brat").glob("*.ann")):
        for line in floods.read(path).splitlines():
            label, start, end = line.split("\t")[1].split()
            brat.append((label, floods.read(path.with_suffix(".txt"))[int(start) : int(end)]))
    assert brat == spans
    assert "3\tB-dead\n" in floods.read("labels.conll")
    assert floods.read("labels.conll").count("\tB-") == len(spans)


def test_export_never_writes_over_an_input(ietool):
    with pytest.raises(InputError, match="input"):
        ietool("export", "--out news.jsonl")
