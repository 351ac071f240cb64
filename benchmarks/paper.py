"""Our Tables 2 and 4 to 9 of Reschke et al. (2014), and their retrieval task."""

import time
from argparse import Namespace
from dataclasses import dataclass, replace
from pathlib import Path

import ietool
import sets
from ielang.plan import Choice, Plan
from ietool import api
from ietool.evaluate.bootstrap import paired_bootstrap
from ietool.evaluate.experiments import ablations, with_settings
from ietool.evaluate.training import label_frequencies, labelled
from ietool.results import Evaluation

SETS = ("crash_reports", "wikinews_crashes")
MODELS = ("majority", "local", "memm", "crf", "searn")
RETRIEVAL = ("crash_paper_by_number", "crash_paper_by_operator")
PARTS = ("tables", "ablation", "timing", "retrieval")
SCORES = ("Precision", "Findable recall", "Findable F1", "Recall", "F1", "Referee F1")


@dataclass
class Bench:
    name: str
    given: Namespace

    def __post_init__(self) -> None:
        self.folder: Path = self.given.data / self.name
        self.key = [r for r in sets.read_rows(self.folder / "kb.csv") if r["split"] == "test"]
        self.referee = sets.referee(self.given)
        cache = self.given.work / "cache"
        self.resources = ietool.Resources(cache=cache, workers=self.given.workers)
        self.done: dict[str, tuple[Evaluation, float]] = {}

    def plan(self, model: str, spec: str = "crash_paper", corpus: Path | None = None) -> Plan:
        return ietool.load_plan(
            sets.SPECS / f"{spec}.ie",
            events=self.folder / "kb.csv",
            corpus=[corpus or self.folder / "corpus.jsonl.gz"],
            model=model,
        )

    def run(self, plan: Plan) -> tuple[Evaluation, float]:
        """Our evaluation, and the referee's F1 on the slots that are not given."""
        if plan.to_json() not in self.done:
            out = self.given.work / "paper" / self.name
            results = ietool.run(plan, out=out, resources=self.resources)
            filled = {row["id"]: row for row in sets.read_rows(results.path("events.csv"))}
            counts = self.referee.score(self.name, self.key, filled)
            asked = {slot: c for slot, c in counts.items() if slot not in plan.documents.given}
            assert results.evaluation
            self.done[plan.to_json()] = results.evaluation, self.referee.headline(self.name, asked)
        return self.done[plan.to_json()]

    def table(self, title: str, plans: dict[str, Plan]) -> None:
        """`p` is of the paired bootstrap against the table's best row."""
        runs = {name: self.run(plan) for name, plan in plans.items()}
        best = max((ours for ours, _ in runs.values()), key=lambda ours: ours.overall().f1)
        sets.print_header(title, *SCORES, "p")
        for name, (ours, referee) in runs.items():
            t, p = ours.overall(), "" if ours is best else paired_bootstrap(best, ours)
            scores = (t.precision, t.findable_recall, t.findable_f1, t.recall, t.f1)
            sets.print_row(name, *scores, referee, p)

    def tables(self) -> None:
        plans = {model: self.plan(model) for model in MODELS}
        sets.print_header("Table 2: label", "Mentions", "After subsampling", "Entity type")
        for row in label_frequencies(labelled(plans["local"], self.resources)):
            sets.print_row(*row)
        every = Choice("exhaustive", {"every": True})
        exhaustive = {model: replace(plan, aggregator=every) for model, plan in plans.items()}
        self.table("Table 4: exhaustive", {m: exhaustive[m] for m in ("majority", "local")})
        sets.print_header("Table 5: slot", "Right", "Guessed", "Accuracy")
        for slot, tally in self.run(exhaustive["local"])[0].by_slot().items():
            sets.print_row(slot, tally.right, tally.guessed, tally.precision)
        self.table("Table 6: exhaustive", {m: exhaustive[m] for m in ("local", "memm")})
        published = {"threshold": 0.9, "top": 0, "every": True}
        aggregated = {}
        for model in ("local", "memm"):
            aggregated[f"{model}, exhaustive"] = exhaustive[model]
            aggregated[f"{model}, Noisy-OR at 0.9"] = with_settings(plans[model], published)
            aggregated[f"{model}, Noisy-OR as tuned"] = plans[model]
        self.table("Table 7: aggregation", aggregated)
        self.table("Table 8: model", plans)

    def ablation(self) -> None:
        self.table("Table 9: Searn's features", ablations(self.plan("searn")))

    def timing(self) -> None:
        """Training from text that has been parsed, with no stored model."""
        sets.print_header("Training", "CPU seconds", "Against local")
        with api.open_job(self.plan("local"), self.resources) as job:
            cases = list(job.cases(job.division().learn))
            parser = job.workshop.parser(cases)
            ietool.Extractor.train(job.plan, cases, parser)  # Pays for parsing and imports.
            seconds = {}
            for model in MODELS[1:]:
                plan, began = self.plan(model), time.process_time()
                ietool.Extractor.train(plan, cases, parser)
                seconds[model] = time.process_time() - began
                sets.print_row(model, seconds[model], seconds[model] / seconds["local"])

    def retrieval(self) -> None:
        """The corpus loses its `event` field, and the keys alone must find the documents."""
        if self.name != "wikinews_crashes":
            return
        documents, tested = list(sets.read_documents(self.folder)), {r["id"] for r in self.key}
        true = {(d["event"], d["id"]) for d in documents if d["event"] in tested}
        blind = ({k: v for k, v in d.items() if k != "event"} for d in documents)
        corpus = sets.write_documents(self.given.work / "paper" / "blind.jsonl", blind)
        sets.print_header("Retrieval", "Precision", "Recall", "Events found", "F1", "Referee F1")
        for spec in RETRIEVAL:
            plan = self.plan("searn", spec, corpus)
            with api.open_job(plan, self.resources) as job:
                cases = job.cases(job.division().fill)
                found = {(c.event.id, e.document.id) for c in cases for e in c.excerpts}
            right, (ours, referee) = found & true, self.run(plan)
            events = f"{len({event for event, _ in right})} of {len(tested)}"
            shares = len(right) / (len(found) or 1), len(right) / len(true)
            sets.print_row(spec, *shares, events, ours.overall().f1, referee)


def main() -> None:
    parser = sets.arguments(__doc__)
    parser.add_argument("--sets", nargs="+", default=SETS, choices=SETS)
    parser.add_argument("--parts", nargs="+", default=PARTS, choices=PARTS)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    for name in given.sets:
        print(f"\n## {name}")
        bench = Bench(name, given)
        for part in given.parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
