"""Finds the spaCy model: a folder that the user names, an installed package, or a download."""

import importlib.util
import json
import os
import tempfile
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from ietool.errors import InputError

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT, VERSION = "en_core_web_md", "3.8.0"
SETTING = "IETOOL_SPACY_MODEL"


def home() -> Path:
    """Where downloads, and the indexes built from them, are kept for all projects."""
    folder = Path(os.environ.get("IETOOL_HOME") or platformdirs.user_cache_dir("ietool"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@cache
def folder() -> Path:
    """The model's data folder. Finding it does not import spaCy."""
    name = os.environ.get(SETTING) or DEFAULT
    if not name.isidentifier() or Path(name).is_dir():
        root = Path(name)
    elif (package := importlib.util.find_spec(name)) and package.origin:
        root = Path(package.origin).parent
    else:
        root = home() / f"{name}-{VERSION}"
        if not root.exists():
            _download(name, root)
    if config := next(root.rglob("config.cfg"), None):
        return config.parent
    raise InputError("this is not a spaCy model", root, f"point {SETTING} at a model's folder")


def identity() -> str:
    meta = json.loads((folder() / "meta.json").read_bytes())
    return f"{meta['lang']}_{meta['name']}-{meta['version']}"


def require(trained_with: str, what: str, place: Path) -> None:
    """Refuses something that learned from another model, whose tags and vectors differ."""
    if trained_with != identity():
        problem = f"{what} was trained with {trained_with}, not {identity()}"
        raise InputError(problem, place, f"set {SETTING} to that spaCy model, or train again")


@cache
def load() -> Language:
    import spacy

    return spacy.load(folder())


@cache
def load_lean() -> Language:
    """Tags, parses and entities only. Without its 700,000 strings, it loads in half the time."""
    import spacy

    nlp = spacy.load(folder(), exclude=["strings", "lemmatizer", "attribute_ruler", "senter"])
    for labels in nlp.pipe_labels.values():
        for label in labels:
            nlp.vocab.strings.add(label)
    return nlp


def _download(name: str, target: Path) -> None:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    with tempfile.TemporaryDirectory(dir=home()) as scratch, ThreadPoolExecutor(1) as thread:
        unpacked = Path(scratch) / name
        try:
            # On its own thread, because a notebook already runs an event loop on this one.
            thread.submit(asyncio.run, _fetch(name, unpacked)).result()
        except Exception as error:
            raise InputError(
                f"the spaCy model {name} is not installed, and fetching it failed: {error}",
                remedy=f"connect to the network, or set {SETTING} to the folder of a model",
            ) from error
        if not target.exists():  # Another process may have been quicker.
            unpacked.rename(target)


async def _fetch(name: str, target: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    wanted = [f"spacy-model-{name} =={VERSION}"]
    found = await Gateway().query(["conda-forge"], ["noarch"], wanted, recursive=False)
    record = max((r for records in found for r in records), key=lambda r: r.build_number)
    await download_and_extract(Client(), record.url, target, record.sha256)
