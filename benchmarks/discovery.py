"""Measures discovery on gun_violence, cyclones and wikinews_crashes.

Each model learns from the splits before the one measured, and then reads documents that have lost
their `event` field and their ids.
"""

import argparse
import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import sets
from ietool import api
from ietool.evaluate.clusters import b_cubed
from ietool.report.results import Results
from sets import Record, read_rows


@dataclass
class Trial:
    rows: list[Record]
    """The table's rows in the split that is measured."""
    linked: Results
    found: Results
    event_of: dict[str, str | None]

    def paired(self) -> dict[str, str]:
        """Found ids by true id: one to one, by the number of documents in common."""
        shared = Counter((self.event_of[d], e.id) for e in self.found for d in e.documents)
        pairs: dict[str, str] = {}
        for (true, found), _ in shared.most_common():
            if true and true not in pairs and found not in pairs.values():
                pairs[true] = found
        return pairs

    def b_cubed(self) -> float:
        """Over the split's documents. One that is in no event stands alone."""
        wanted = {row["id"] for row in self.rows}
        event_of = {d: event for d, event in self.event_of.items() if event in wanted}
        key = defaultdict(list)
        for document, event in event_of.items():
            key[event].append(document)
        found = [[d for d in event.documents if d in event_of] for event in self.found]
        return b_cubed(key.values(), [*found, *([d] for d in event_of)]).f1


def trial(data: Path, split: str, out: Path, *, whole_corpus: bool) -> Trial:
    table = [r for r in read_rows(data / "kb.csv") if split == "test" or r["split"] != "test"]
    sets.write_rows(out / "kb.csv", table)
    records = list(sets.read_documents(data))
    rows = [row for row in table if row["split"] == split]
    wanted, listed = {row["id"] for row in rows}, {None, *(row["id"] for row in table)}
    sets.write_documents(out / "linked.jsonl", (r for r in records if r["event"] in listed))

    random.Random(0).shuffle(records)
    pile = {f"d{n}": r for n, r in enumerate(records) if whole_corpus or r["event"] in wanted}
    sets.write_documents(
        out / "pile.jsonl",
        ({"id": n, **{f: r.get(f) for f in ("title", "text", "date")}} for n, r in pile.items()),
    )
    resources = api.Resources(cache=out / "cache")
    linked = api.run(
        sets.SPECS / f"{data.name}.ie",
        events=out / "kb.csv",
        corpus=out / "linked.jsonl",
        out=out / "linked",
        resources=resources,
    )
    found = api.extract(
        linked.model_folder, corpus=out / "pile.jsonl", out=out / "found", resources=resources
    )
    return Trial(rows, linked, found, {name: record["event"] for name, record in pile.items()})


def slot_f1(referee: SimpleNamespace, kind: str, trial: Trial) -> tuple[float, float, float]:
    """With the links; without; and without, when every value of a surplus row counts as wrong."""
    linked, found = (
        {row["id"]: row for row in read_rows(results.path("events.csv"))}
        for results in (trial.linked, trial.found)
    )
    paired = {true: found.pop(name) for true, name in trial.paired().items()}
    given, discovered = (
        sum(referee.score(kind, trial.rows, rows).values(), Counter()) for rows in (linked, paired)
    )
    surplus = sum(len(referee.values(r[s])) for r in found.values() for s in referee.SETS[kind])
    counts = (given, discovered, discovered + Counter(guessed=surplus))
    with_links, without, strict = (referee.prf(count)[2] for count in counts)
    return with_links, without, strict


def reports_alone(name: str, options: argparse.Namespace) -> None:
    done = trial(
        options.data / name, options.split, options.work / "discovery" / name, whole_corpus=False
    )
    linked, found, strict = slot_f1(sets.referee(options), name, done)
    print(f"{name}: {len(done.found)} rows for {len(done.rows)} events")
    print(f"  B-cubed {done.b_cubed():.3f}")
    print(f"  slot F1 {linked:.3f} linked, {found:.3f} discovered, {strict:.3f} with surplus rows")


def crashes(options: argparse.Namespace) -> None:
    name = "wikinews_crashes"
    done = trial(
        options.data / name, options.split, options.work / "discovery" / name, whole_corpus=True
    )
    linked, found, _ = slot_f1(sets.referee(options), name, done)
    hits = len(done.paired().keys() & {row["id"] for row in done.rows})
    others = [e for e in done.found if not any(map(done.event_of.get, e.documents))]
    print(f"{name}: {len(done.found)} rows from {len(done.event_of)} articles")
    print(f"  {hits} of {len(done.rows)} crashes have a row of their own")
    print(f"  B-cubed {done.b_cubed():.3f}; slot F1 {linked:.3f} linked, {found:.3f} discovered")
    print(f"  {len(others)} rows have no article on a crash of the table. A sample:")
    for event in random.Random(0).sample(others, min(options.sample, len(others))):
        titles = [document.title for document in done.found.documents(event.documents)]
        print(f"    {len(titles)}  {' / '.join(titles[:3])}")


def main() -> None:
    parser = sets.arguments(__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--sample", type=int, default=60, help="how many other rows to list")
    options = parser.parse_args()
    reports_alone("gun_violence", options)
    reports_alone("cyclones", options)
    crashes(options)


if __name__ == "__main__":
    main()
