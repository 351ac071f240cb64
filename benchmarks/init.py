"""Compares the spec that `ietool init` drafts with the written one, on each event set's dev rows.

The test rows are dropped first, so both specs learn from the train rows and fill the dev rows.
The draft sees the train rows alone.
"""

import time
from pathlib import Path

import ietool
import sets
from ielang.plan import CorpusSource, TableSource
from ietool.draft.spec import init


def main() -> None:
    parser = sets.arguments(__doc__)
    parser.add_argument("--sets", nargs="+", default=list(sets.SPLITS), choices=sets.SPLITS)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    referee = sets.referee(given)
    resources = ietool.Resources(cache=given.work / "cache", workers=given.workers)

    def score(name: str, spec: Path, table: Path, corpus: Path) -> float:
        out = table.parent / spec.stem
        results = ietool.run(spec, events=table, corpus=corpus, out=out, resources=resources)
        key = [row for row in sets.read_rows(table) if row["split"] == "dev"]
        filled = {row["id"]: row for row in sets.read_rows(results.path("events.csv"))}
        return float(referee.headline(name, referee.score(name, key, filled)))

    sets.print_header("Set", "Written", "Drafted", "Difference", "Processor seconds to draft")
    for name in given.sets:
        folder, corpus = given.work / "init" / name, given.data / name / "corpus.jsonl.gz"
        rows = [r for r in sets.read_rows(given.data / name / "kb.csv") if r["split"] != "test"]
        table = sets.write_rows(folder / "kb.csv", rows)
        hidden = [{**row, "split": "test"} if row["split"] == "dev" else row for row in rows]
        seen = TableSource(str(sets.write_rows(folder / "train.csv", hidden)))
        (folder / "draft.ie").unlink(missing_ok=True)
        started = time.process_time()
        draft = init(folder / "draft", seen, CorpusSource((str(corpus),)), cache=resources.cache)
        seconds = round(time.process_time() - started)
        written, drafted = (
            score(name, spec, table, corpus) for spec in (sets.SPECS / f"{name}.ie", draft)
        )
        sets.print_row(name, written, drafted, f"{drafted - written:+.3f}", seconds)


if __name__ == "__main__":
    main()
