"""What the benchmarks share: the event sets, their specs, and the independent scorer."""

import argparse
import csv
import gzip
import json
import runpy
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ietool.records import Document

SPECS = Path(__file__).parent / "specs"
SPLITS = {
    "crash_reports": "test",
    "wikinews_crashes": "test",
    "gun_violence": "test",
    "shootings": "dev",
    "cyclones": "test",
    "acquisitions": "test",
    "muc4": "dev",
}
"""The rows on which each set is reported."""

type Record = dict[str, Any]


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds the sets")
    parser.add_argument("--tools", type=Path, help="the scorer's folder; DATA/../tools by default")
    parser.add_argument(
        "--work", type=Path, default=Path("out/benchmarks"), help="a scratch folder"
    )
    return parser


def tools(given: argparse.Namespace) -> Path:
    return Path(given.tools or given.data.resolve().parent / "tools")


def referee(given: argparse.Namespace) -> SimpleNamespace:
    return SimpleNamespace(**runpy.run_path(str(tools(given) / "referee.py")))


def read_rows(path: Path) -> list[Record]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path: Path, rows: list[Record]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def read_documents(folder: Path) -> Iterator[Record]:
    with gzip.open(folder / "corpus.jsonl.gz", "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def general_news(data: Path) -> list[Document]:
    """Wikinews without the articles that a benchmark seeks, so that its figures stay honest."""
    records = read_documents(data / "wikinews_crashes")
    return [Document(r["id"], r["text"], r["title"]) for r in records if not r["event"]]


def write_documents(path: Path, documents: Iterable[Record]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(document) + "\n" for document in documents)
    return path


def print_row(*cells: object) -> None:
    """One row of a Markdown table."""
    print(
        "|",
        " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print_row(*["---"] * len(names))
