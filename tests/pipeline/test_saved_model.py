"""A saved model holds no code, travels, and says what is wrong with it."""

import json
import shutil

import numpy as np
import pytest

from ietool import InputError, api


@pytest.fixture(scope="module")
def trained(new_project):
    return new_project().run()


@pytest.fixture
def model(trained, project):
    """A copy, in the folder of a project that has no spec."""
    for name in ("flood.ie", "names.ie", "causes.txt"):
        (project.folder / name).unlink()
    return shutil.copytree(trained.model_folder, project.folder / "passed on")


def extract(model):
    folder = model.parent
    data = {"corpus": folder / "news.jsonl", "events": folder / "events.csv"}
    resources = api.Resources(cache=folder / "cache", workers=1)
    return api.extract(model, **data, out=folder / "out", resources=resources)


def test_it_is_json_and_plain_arrays_with_no_path_of_its_maker(trained, model):
    assert {path.name for path in model.iterdir()} == {"model.json", "arrays.npz"}
    head = (model / "model.json").read_text(encoding="utf-8")
    assert json.loads(head)["format"] == 2 and trained.folder.parent.name not in head
    with np.load(model / "arrays.npz", allow_pickle=False) as arrays:
        assert arrays and all(arrays[name].dtype.kind in "biuf" for name in arrays)


def test_a_new_process_in_another_folder_gives_the_same_results(trained, project, model):
    project.write_rows([{"id": row["id"], "river": row["river"]} for row in project.rows[9:]])
    data = ("--corpus", "news.jsonl", "--events", "events.csv")
    status, printed = project.command("extract", model.name, *data, "--out", "out")
    assert status == 0, printed
    assert project.read("out/events.jsonl") == trained.path("events.jsonl").read_text("utf-8")


def test_a_format_from_the_future_says_what_to_do(model):
    (model / "model.json").write_text('{"format": 99, "plan": "anything"}', encoding="utf-8")
    with pytest.raises(InputError, match=r"(?s)model\.json: .*version 99.*upgrade ietool"):
        extract(model)


@pytest.mark.parametrize("name", ["model.json", "arrays.npz"])
@pytest.mark.parametrize("lost", ["half", "all"])
def test_a_damaged_model_is_named(model, name, lost):
    data = (model / name).read_bytes()
    (model / name).unlink()
    if lost == "half":
        (model / name).write_bytes(data[: len(data) // 2])
    with pytest.raises(InputError, match=r"(?s)passed on.*help: "):
        extract(model)
