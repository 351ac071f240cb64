"""Times whole processes, side by side with the plain spaCy script. Run it on an idle machine."""

import argparse
import gzip
import itertools
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import psutil

import sets
from sets import print_header, print_row

IETOOL = (sys.executable, "-m", "ietool")
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
SPACY_ALONE = """
import json, sys, spacy
documents = map(json.loads, open(sys.argv[2], encoding="utf-8"))
texts = (f"{d['title']}\\n{d['text']}" for d in documents)
for _ in spacy.load(sys.argv[1]).pipe(texts, batch_size=32): pass
"""
EDITS = {
    "gun_violence": (
        'alias "Philly" <-> "Philadelphia"',
        'alias "Bob" <-> "Robert"',
        'alias suspect_name : "Bill" <-> "William"',
        'prefer killed : @ "fatally"',
        'prefer suspect_name : "arrested" @',
    ),
    "cyclones": ('alias "Formosa" <-> "Taiwan"', 'prefer damage : "total damage" ... @'),
}
"""Each is added to the spec in turn. The slots of names are the slowest to learn."""

type Calls = dict[str, tuple[object, ...]]


class Cost(NamedTuple):
    seconds: float
    megabytes: int
    """The peak of the resident memory of the process and all its children, added up."""


def measure(*command: object, one_core: bool = False, cwd: Path | None = None) -> Cost:
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [str(part) for part in command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={**os.environ, **ONE_THREAD} if one_core else None,
        cwd=cwd,
    )
    if one_core:
        process.cpu_affinity(process.cpu_affinity()[-1:])
    for look in itertools.count():
        if process.poll() is not None:
            break
        if look % 20 == 0:
            with suppress(psutil.Error):
                family = (process, *process.children(recursive=True))
                peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.01)
    if process.returncode:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return Cost(round(time.perf_counter() - started, 2), peak // 10**6)


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder.absolute()


def places(table: Path, corpus: Path, work: Path) -> tuple[object, ...]:
    return "--events", table, "--corpus", corpus, "--out", work / "out", "--cache", work / "cache"


def run(spec: Path, *data: Path) -> Cost:
    return measure(*IETOOL, "run", spec, *places(*data))


def extract(model: Path, *data: Path) -> Cost:
    return measure(*IETOOL, "extract", model, *places(*data), "--workers", 1, one_core=True)


def runs(given: argparse.Namespace) -> None:
    print_header("Set", "Plain script", "Cold run", "Ratio", "Peak MB", "Unchanged")
    edited = []
    for name, edits in EDITS.items():
        data, work = given.data / name, fresh(given.work / name)
        spec = work / f"{name}.ie"
        spec.write_text(f'extend "{sets.SPECS.absolute() / spec.name}"\n', encoding="utf-8")
        files = (spec, data / "kb.csv", data / "corpus.jsonl.gz", work)
        cold, warm = run(*files), run(*files)
        for edit in edits:
            spec.write_text(f"{spec.read_text(encoding='utf-8')}{edit}\n", encoding="utf-8")
            seconds = run(*files).seconds
            edited.append((name, f"`{edit}`", f"{seconds} s", f"{seconds / cold.seconds:.0%}"))
        script = sets.tools(given) / "plain_baseline.py"
        plain = measure(sys.executable, "-B", script, data, given.spacy, work / "plain.csv")
        ratio = f"{plain.seconds / cold.seconds:.1f}x"
        print_row(
            name,
            *(f"{c.seconds} s" for c in (plain, cold)),
            ratio,
            cold.megabytes,
            f"{warm.seconds} s",
        )
    print_header("Set", "Line added", "Run again", "Of cold")
    for row in edited:
        print_row(*row)


def model_of(name: str, given: argparse.Namespace) -> Path:
    data, work = given.data / name, (given.work / name).absolute()
    if not (work / "out").exists():
        run(sets.SPECS / f"{name}.ie", data / "kb.csv", data / "corpus.jsonl.gz", work)
    return work / "out" / "model"


def extraction(given: argparse.Namespace) -> None:
    """spaCy reads a fifth of the documents, which is long enough to give its rate."""
    print_header("Set", "spaCy, words/s", "extract, words/s", "Ratio")
    for name in EDITS:
        data, work = given.data / name, fresh(given.work / "extract")
        documents = list(sets.read_documents(data))
        sample = sets.write_documents(work / "sample.jsonl", documents[::5])
        alone = measure(sys.executable, "-c", SPACY_ALONE, given.spacy, sample, one_core=True)
        ours = extract(model_of(name, given), data / "kb.csv", data / "corpus.jsonl.gz", work)
        rates = words(documents[::5]) / alone.seconds, words(documents) / ours.seconds
        print_row(name, *map(round, rates), f"{rates[1] / rates[0]:.1f}x")


def words(documents: list[sets.Record]) -> int:
    return sum(len(f"{d['title']} {d['text']}".split()) for d in documents)


def copies(
    name: str, given: argparse.Namespace, events: int, times: int, work: Path
) -> tuple[Path, Path]:
    """Some events of a set, repeated under new ids with texts that no cache has seen."""
    rows = sets.read_rows(given.data / name / "kb.csv")[:events]
    wanted = {row["id"] for row in rows}
    documents = [d for d in sets.read_documents(given.data / name) if d["event"] in wanted]
    table = [{**row, "id": f"{row['id']}-{n}"} for n in range(times) for row in rows]
    corpus = (
        {
            **d,
            "id": f"{d['id']}-{n}",
            "event": f"{d['event']}-{n}",
            "text": d["text"].replace(" the ", f" the {'z' * n}q ", 9),
        }
        for n in range(times)
        for d in documents
    )
    return sets.write_rows(work / "kb.csv", table), sets.write_documents(
        work / "news.jsonl", corpus
    )


def scaling(given: argparse.Namespace) -> None:
    name = "gun_violence"
    print_header("Command", "Events", "Seconds", "Peak MB")
    for times in (1, 10):
        work = fresh(given.work / "scaling")
        cost = run(sets.SPECS / f"{name}.ie", *copies(name, given, 300, times, work), work)
        print_row("run", 300 * times, str(cost.seconds), cost.megabytes)
    for times in (1, 10):
        work = fresh(given.work / "scaling")
        cost = extract(model_of(name, given), *copies(name, given, 700, times, work), work)
        print_row("extract, one core", 700 * times, str(cost.seconds), cost.megabytes)


def archive(given: argparse.Namespace) -> None:
    """A large corpus in which few articles matter, and then 1% more of it."""
    name, work = "crash_reports", fresh(given.work / "archive")
    documents = list(sets.read_documents(given.data / name))
    others = itertools.cycle(
        d for d in sets.read_documents(given.data / "wikinews_crashes") if not d["event"]
    )
    filler = (
        {**d, "id": f"x{n}", "text": f"{n}. {d['text'][:1200]}"} for n, d in enumerate(others)
    )
    sets.write_documents(work / "news" / "reports.jsonl", documents)
    print_header("Articles", "Seconds", "Peak MB")
    total = len(documents)
    for count in (200_000, 2_000):
        sets.write_documents(work / "news" / f"{count}.jsonl", itertools.islice(filler, count))
        cost = run(sets.SPECS / f"{name}.ie", given.data / name / "kb.csv", work / "news", work)
        print_row(total := total + count, str(cost.seconds), cost.megabytes)


def in_turn(given: argparse.Namespace, large: str, calls: Callable[[Path, Path], Calls]) -> None:
    """Times the calls on the bundled sample and on a large set, with one cache for each."""
    import ietool

    inputs = {"sample": "planecrash", large: sets.SPECS.absolute() / f"{large}.ie"}
    seconds: dict[str, list[str]] = {}
    for name, bundled in inputs.items():
        work, plan = fresh(given.work / "commands"), ietool.load_plan(bundled)
        table = plan.events.path or given.data.absolute() / name / "kb.csv"
        corpus = next(iter(plan.corpus.paths), given.data.absolute() / name / "corpus.jsonl.gz")
        text = f'extend "{ietool.specs.locate(bundled)}"\n\nevents "{table}"\ncorpus "{corpus}"\n'
        (work / "spec.ie").write_text(text, encoding="utf-8")
        for label, call in calls(Path(table), Path(corpus)).items():
            seconds.setdefault(label, []).append(str(measure(*call, cwd=work).seconds))
    print_header("Seconds", *inputs)
    for label, row in seconds.items():
        print_row(label, *row)


def commands(given: argparse.Namespace) -> None:
    def calls(table: Path, corpus: Path) -> Calls:
        first = next(row["id"] for row in sets.read_rows(table) if row["split"] == "test")
        data = ("--events", table, "--corpus", corpus)
        api = (
            "import ietool; own = ietool.Resources(cache='own'); "
            "ietool.run('spec.ie', out='api', resources=own).to_dataframe()"
        )
        pages = (wiki_pages(table, given), "--infobox", "Infobox event")
        return {
            "`--help`": (*IETOOL, "--help"),
            "`fmt`": (*IETOOL, "fmt", "spec.ie"),
            "`compile`": (*IETOOL, "compile", "spec.ie"),
            "`init`": (*IETOOL, "init", "draft", *data),
            "`run`": (*IETOOL, "run", "spec.ie", "--out", "out"),
            "`check`": (*IETOOL, "check", "spec.ie"),
            "`test`": (*IETOOL, "test", "spec.ie"),
            "`why`": (*IETOOL, "why", "out", first),
            "`workbook`": (*IETOOL, "workbook", "out"),
            "`extract`": (*IETOOL, "extract", "out/model", *data, "--out", "filled"),
            "`extract`, no table": (*IETOOL, "extract", "out/model", *data[2:], "--out", "found"),
            "`ablate`": (*IETOOL, "ablate", "spec.ie"),
            "`tune`": (*IETOOL, "tune", "spec.ie"),
            "`wikipedia`": (*IETOOL, "wikipedia", *pages, "--out", "imported"),
            "`cache show`": (*IETOOL, "cache", "show"),
            "`ietool.run`, cold, as a DataFrame": (sys.executable, "-c", api),
        }

    in_turn(given, "gun_violence", calls)


def parsing(given: argparse.Namespace) -> None:
    """The commands that give every sentence to spaCy."""
    calls: Calls = {
        "`labels`": (*IETOOL, "labels", "spec.ie"),
        "`export`": (*IETOOL, "export", "spec.ie", "--out", "labels.jsonl"),
        "`weights --model local`": (*IETOOL, "weights", "spec.ie", "--model", "local"),
        "`compare`": (*IETOOL, "compare", "spec.ie"),
    }
    in_turn(given, "acquisitions", lambda *_: calls)


def components(given: argparse.Namespace) -> None:
    """The light entity tagger, learned from wnut17's training records and applied to them."""
    with gzip.open(given.data / "wnut17" / "train.jsonl.gz", "rt", encoding="utf-8") as file:
        lines = list(file)
    print_header("Records", "`component train`", "`component apply`")
    for some in (lines[:100], lines):
        work, command = fresh(given.work / "components"), (*IETOOL, "component")
        (work / "in.jsonl").write_text("".join(some), encoding="utf-8")
        train = measure(*command, "train", "entities", "in.jsonl", "--out", "tagger", cwd=work)
        apply = measure(*command, "apply", "tagger", "in.jsonl", "--out", "out.jsonl", cwd=work)
        print_row(len(some), f"{train.seconds} s", f"{apply.seconds} s")


def wiki_pages(table: Path, given: argparse.Namespace) -> Path:
    """An export with a page for each row: the row as an infobox, and any encyclopedia prose."""
    documents = itertools.cycle(sets.read_documents(given.data / "cyclones"))
    export = ElementTree.Element("mediawiki")
    for row, document in zip(sets.read_rows(table), documents, strict=False):
        page = ElementTree.SubElement(export, "page")
        fields = "".join(f"| {name} = {cell.replace('|', ',')}\n" for name, cell in row.items())
        ElementTree.SubElement(page, "title").text = row["id"]
        ElementTree.SubElement(page, "ns").text = "0"
        text = ElementTree.SubElement(ElementTree.SubElement(page, "revision"), "text")
        text.text = f"{{{{Infobox event\n{fields}}}}}\n{document['text']}"
    path = given.work.absolute() / "export.xml"
    ElementTree.ElementTree(export).write(path, encoding="utf-8")
    return path


def main() -> None:
    functions = (runs, extraction, scaling, archive, commands, parsing, components)
    parts = {part.__name__: part for part in functions}
    parser = sets.arguments(__doc__)
    parser.add_argument("--spacy", default="en_core_web_sm", help="the baselines' model or folder")
    parser.add_argument("--parts", nargs="+", default=list(parts), choices=parts)
    given = parser.parse_args()
    for name in given.parts:
        parts[name](given)


if __name__ == "__main__":
    main()
