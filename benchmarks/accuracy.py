"""Scores the default model on the seven event sets, and what each ingredient adds."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import ietool
import sets
from ielang.plan import Choice, Plan
from ietool.evaluate.calibration import calibration_error
from ietool.extractor import Extractor
from ietool.records import Case, Document, Event, Excerpt
from sets import Record

TRIALS = 1000
STRAYS = 1000


def tuned(choice: Choice, **parameters: float) -> Choice:
    return replace(choice, parameters={**choice.parameters, **parameters})


def without_aliases(plan: Plan) -> Plan:
    return replace(
        plan, slots=tuple(replace(s, alias_pairs=(), alias_rules=()) for s in plan.slots)
    )


def with_unknown_blanks(plan: Plan) -> Plan:
    return replace(plan, slots=tuple(replace(s, blank_means_none=False) for s in plan.slots))


def without_group(name: str) -> Callable[[Plan], Plan]:
    return lambda plan: replace(plan, features=tuple(g for g in plan.features if g.name != name))


INGREDIENTS: dict[str, Callable[[Plan], Plan]] = {
    "rules": lambda plan: replace(plan, rules=()),
    "constraints": lambda plan: replace(plan, constraints=()),
    "aliases": without_aliases,
    "`blank means none`": with_unknown_blanks,
    "word classes": without_group("classes"),
    "roles": without_group("roles"),
    "trees": lambda plan: replace(plan, aggregator=tuned(plan.aggregator, trees=0)),
}


def plan_for(name: str, data: Path, work: Path) -> Plan:
    table, corpus = data / name / "kb.csv", [data / name / "corpus.jsonl.gz"]
    if name == "wikinews_crashes":  # It also learns from the other crash set's train and dev rows.
        rows, other = sets.read_rows(table), data / "crash_reports"
        extra = [row for row in sets.read_rows(other / "kb.csv") if row["split"] != "test"]
        taught, ours = {row["id"] for row in extra}, {row["id"] for row in rows}
        table = sets.write_rows(work / "kb.csv", rows + [r for r in extra if r["id"] not in ours])
        documents = (d for d in sets.read_documents(other) if d["event"] in taught)
        corpus.append(sets.write_documents(work / "more.jsonl", documents))
    return ietool.load_plan(sets.SPECS / f"{name}.ie", events=table, corpus=corpus)


def interval(
    referee: SimpleNamespace, name: str, key: list[Record], filled: dict[str, Record]
) -> str:
    """The middle 95% of the headline figure, over events drawn with replacement."""
    counts = [referee.score(name, [row], filled) for row in key]
    draw, figures = random.Random(0), []
    for _ in range(TRIALS):
        total = {slot: Counter() for slot in counts[0]}
        for row in draw.choices(counts, k=len(counts)):
            for slot, count in row.items():
                total[slot].update(count)
        figures.append(referee.headline(name, total))
    figures.sort()
    return f"{figures[TRIALS // 40]:.2f} to {figures[-TRIALS // 40]:.2f}"


def judged(
    referee: SimpleNamespace, name: str, key: list[Record], results: ietool.Results
) -> list[tuple[float, bool]]:
    """Each value's confidence, and whether the referee accepts it."""
    found = []
    for row in key:
        for slot, answers in results[row["id"]].slots.items():
            for answer in answers if slot in referee.SETS[name] else ():
                count = referee.score(name, [row], {row["id"]: {slot: str(answer.value)}})[slot]
                if count["guessed"]:
                    found.append((answer.confidence, count["right"] > 0))
    return found


def strays_filled(model: Path, strays: list[Document]) -> list[str]:
    """The titles of those that fill any value, when each is an event's only document."""
    cases = [Case(Event(document.id), (Excerpt(document),)) for document in strays]
    filled = zip(strays, Extractor.load(model).fill(cases), strict=True)
    return [document.title for document, event in filled if any(event.slots.values())]


def main() -> None:
    parser = sets.arguments(__doc__)
    parser.add_argument("--sets", nargs="+", default=list(sets.SPLITS), choices=sets.SPLITS)
    parser.add_argument("--quick", action="store_true", help="leave out the ingredients")
    parser.add_argument("--parse-all", action="store_true", help="also parse every sentence")
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    referee = sets.referee(given)
    resources = ietool.Resources(cache=given.work / "cache", workers=given.workers)
    plans = {name: plan_for(name, given.data, given.work / name) for name in given.sets}
    keys = {
        name: [
            r
            for r in sets.read_rows(given.data / name / "kb.csv")
            if r["split"] == sets.SPLITS[name]
        ]
        for name in plans
    }

    def run(name: str, plan: Plan) -> tuple[float, ietool.Results, dict[str, Record]]:
        results = ietool.run(plan, out=given.work / name / "results", resources=resources)
        filled = {row["id"]: row for row in sets.read_rows(results.path("events.csv"))}
        return referee.headline(name, referee.score(name, keys[name], filled)), results, filled

    sets.print_header(
        "Set (split)",
        "Score",
        "95% interval",
        "Precise F1",
        "Right at 0.9 or more",
        "Calibration error",
        "Of general news, filled",
    )
    strays = random.Random(2).sample(sets.general_news(given.data), STRAYS)
    scores = {}
    for name, plan in plans.items():
        scores[name], results, filled = run(name, plan)
        values = judged(referee, name, keys[name], results)
        sure = [right for confidence, right in values if confidence >= 0.9]
        passed = strays_filled(results.path("model"), strays)
        (given.work / name / "strays.txt").write_text("\n".join(passed), encoding="utf-8")
        sets.print_row(
            f"{name} ({sets.SPLITS[name]})",
            scores[name],
            interval(referee, name, keys[name], filled),
            referee.precise(name, keys[name], filled) if "crash" in name else "",
            f"{sum(sure)} of {len(sure)}",
            calibration_error(values),
            f"{len(passed) / STRAYS:.1%}",
        )

    def gains(change: Callable[[Plan], Plan], sign: int) -> list[str]:
        return [
            ""
            if change(plan) == plan
            else f"{sign * (run(name, change(plan))[0] - scores[name]):+.3f}"
            for name, plan in plans.items()
        ]

    if given.parse_all or not given.quick:
        sets.print_header("Added by", *plans)
    for ingredient, remove in () if given.quick else INGREDIENTS.items():
        sets.print_row(ingredient, *gains(remove, -1))
    if given.parse_all:
        everything = gains(lambda plan: replace(plan, model=tuned(plan.model, parse=1.0)), 1)
        sets.print_row("parsing every sentence", *everything)


if __name__ == "__main__":
    main()
