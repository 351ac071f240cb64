import json
from importlib.resources import files
from pathlib import Path

import pytest

from ietool import api


@pytest.fixture(scope="session")
def sample():
    return Path(str(files("ietool.domains"))) / "planecrash"


@pytest.fixture(scope="session")
def news(sample):
    """The sample's records, by the number in their id."""
    lines = (sample / "news" / "reports.jsonl").read_text(encoding="utf-8").splitlines()
    return {int(record["id"][-3:]): record for record in map(json.loads, lines)}


@pytest.fixture(scope="session")
def resources(tmp_path_factory):
    return api.Resources(cache=tmp_path_factory.mktemp("cache"), workers=1)


@pytest.fixture(scope="session")
def model(tmp_path_factory, resources):
    """Trained with `documents mentioning`, and with no thought of discovery."""
    return api.run(
        "planecrash", out=tmp_path_factory.mktemp("run"), resources=resources
    ).model_folder


@pytest.fixture
def corpus(tmp_path):
    def write(records):
        path = tmp_path / "news.jsonl"
        path.write_text("".join(json.dumps(r) + "\n" for r in records), encoding="utf-8")
        return path

    return write


@pytest.fixture
def extract(model, corpus, tmp_path, resources):
    def run(records, out="out", **options):
        options = {"resources": resources, **options}
        return api.extract(model, corpus=corpus(records), out=tmp_path / out, **options)

    return run
