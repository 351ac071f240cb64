"""The wheel is whole, and works away from the checkout."""

import csv
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PLACES = {
    "dsl/ielang": "ielang",
    "grammars": "ielang/grammars",
    "toolkit/ietool": "ietool",
    "domains": "ietool/domains",
}


def python(*arguments, **options):
    done = subprocess.run(
        [sys.executable, *arguments], capture_output=True, encoding="utf-8", **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    copy = tmp_path_factory.mktemp("tree")
    litter = shutil.ignore_patterns("__pycache__", ".*")
    for folder in PLACES:
        shutil.copytree(ROOT / folder, copy / folder, ignore=litter)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    return copy


@pytest.fixture(scope="module")
def wheel(tree):
    python("-m", "build", "--wheel", cwd=tree)
    return next((tree / "dist").glob("*.whl"))


def test_the_wheel_holds_every_file(tree, wheel):
    expected = {
        f"{place}/{file.relative_to(tree / folder).as_posix()}"
        for folder, place in PLACES.items()
        for file in (tree / folder).rglob("*")
        if file.is_file()
    }
    with zipfile.ZipFile(wheel) as archive:
        assert expected - set(archive.namelist()) == set()


def test_the_installed_wheel_runs_the_sample(wheel, tmp_path):
    site, empty, out = tmp_path / "site", tmp_path / "empty", tmp_path / "out"
    empty.mkdir()
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    away = {"cwd": empty, "env": os.environ | {"PYTHONPATH": str(site)}}
    for package in PLACES.values():
        name = package.replace("/", ".")
        found = python("-c", f"import {name}; print({name}.__file__)", **away)
        assert Path(found.strip()).is_relative_to(site)

    python(site / "bin" / "ietool", "run", "planecrash", "--out", out, **away)

    with (out / "events.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["id"]: row for row in csv.DictReader(file)}
    assert rows["armavia-967"]["fatalities"] == "113"
    assert rows["armavia-967"]["operator"] == "Armavia"
