"""Compares models, takes feature groups away, and tunes settings by cross-validation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from ielang.plan import Argument, Plan
from ietool import plugins
from ietool.api import Resources, open_job
from ietool.errors import InputError
from ietool.evaluate.bootstrap import paired_bootstrap
from ietool.evaluate.score import Marks, evaluation, mark
from ietool.extractor import Extractor, Reading
from ietool.fill.protocol import Option
from ietool.mentions.table import Mentions
from ietool.pipeline.job import Job
from ietool.pipeline.splits import folds
from ietool.records import Case
from ietool.results import Evaluation

THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


@dataclass(frozen=True)
class Trial:
    name: str
    evaluation: Evaluation
    p_value: float | None = None
    """Of the paired bootstrap, for "the reference has a higher F1". None for the reference."""


def compare(plans: Mapping[str, Plan], resources: Resources | None = None) -> list[Trial]:
    """Scores plans that read the same data, as `run` would. The best is the reference."""
    with open_job(next(iter(plans.values())), resources) as job:
        scored = {name: _evaluate(job, plan) for name, plan in plans.items()}
    best = max(scored, key=lambda name: scored[name].overall().f1)
    return [
        Trial(name, its, None if name == best else paired_bootstrap(scored[best], its))
        for name, its in scored.items()
    ]


def ablations(plan: Plan, *, cumulative: bool = True) -> dict[str, Plan]:
    """The plan, then plans that lack its last groups, or else each one group."""
    groups = plan.features
    if cumulative:
        kept = [groups[:count] for count in range(len(groups) - 1, 0, -1)]
    else:
        kept = [tuple(g for g in groups if g != gone) for gone in groups]
    return {
        " + ".join(g.name for g in some) or "none": replace(plan, features=some)
        for some in (groups, *kept)
    }


def ablate(
    plan: Plan, resources: Resources | None = None, *, cumulative: bool = True
) -> list[Trial]:
    """The reference is the row before if `cumulative`, and otherwise the whole plan."""
    trials: list[Trial] = []
    reference = -1 if cumulative else 0
    with open_job(plan, resources) as job:
        for name, variant in ablations(plan, cumulative=cumulative).items():
            its = _evaluate(job, variant)
            p = paired_bootstrap(trials[reference].evaluation, its) if trials else None
            trials.append(Trial(name, its, p))
    return trials


def tune(
    plan: Plan,
    grid: Mapping[str, Sequence[Argument]] | None = None,
    resources: Resources | None = None,
    *,
    fold_count: int | None = None,
) -> list[Trial]:
    """Every combination of settings, best first. Only the rows that `run` learns from are used."""
    grid = grid or {"threshold": THRESHOLDS}
    settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    plans = {", ".join(f"{k}: {v}" for k, v in s.items()): with_settings(plan, s) for s in settings}
    marks: dict[str, dict[str, Marks]] = {name: {} for name in plans}
    with open_job(plan, resources) as job:
        for learn, held in folds(list(job.cases(job.division().learn)), fold_count):
            events = [case.event for case in held]
            choices = _choices(job, plans.values(), learn, held)
            for name, (mentions, options) in zip(plans, choices, strict=True):
                found = mark(mentions, options, events)
                marks[name].update(zip((event.id for event in events), found, strict=True))
    trials = (
        Trial(n, _scored(plan, evaluation(plan, marks[n], "cross-validation"))) for n in plans
    )
    return sorted(trials, key=lambda trial: -trial.evaluation.overall().f1)


def _choices(
    job: Job, plans: Iterable[Plan], learn: Sequence[Case], held: Sequence[Case]
) -> Iterator[tuple[Mentions, list[Option]]]:
    """What each plan makes of the held cases. Those that would learn the same learn once."""
    parser, learns = job.workshop.parser(held), True
    readings: dict[str, tuple[Extractor, Reading]] = {}

    def lesson(plan: Plan) -> str:
        aggregator = plan.aggregator if learns else job.plan.aggregator
        return replace(plan, slots=job.plan.slots, aggregator=aggregator).to_json()

    for plan in plans:
        if lesson(plan) not in readings:
            trained = Extractor.restore(job.workshop.train(plan, learn))
            learns = bool(trained.aggregator.state())
            readings[lesson(plan)] = trained, trained.read(held, parser)
        trained, reading = readings[lesson(plan)]
        ours = Extractor(plan, trained.schema.known)
        ours.aggregator.restore(trained.aggregator.state())
        mentions = replace(reading.mentions, schema=ours.schema)
        scores = reading.scores * ~reading.unconfirmed[:, None]
        yield mentions, ours.aggregator.aggregate(mentions, scores)
    job.workshop.keep(parser)


def with_settings(plan: Plan, settings: Mapping[str, Argument]) -> Plan:
    """Sets parameters of the model or the aggregator. `threshold` is otherwise every slot's."""
    for name, value in settings.items():
        owner = next(_owners(plan, name), None)
        if owner:
            choice = getattr(plan, owner)
            kind: plugins.Kind = "models" if owner == "model" else "aggregators"
            _check(name, value, kind, choice.name)
            changed = replace(choice, parameters={**choice.parameters, name: value})
            plan = replace(plan, **{owner: changed})
        elif name == "threshold" and isinstance(value, int | float):
            plan = replace(plan, slots=tuple(replace(s, threshold=value) for s in plan.slots))
        else:
            known = dict.fromkeys(
                ["threshold", *plan.model.parameters, *plan.aggregator.parameters]
            )
            remedy = f"the settings are {', '.join(known)}"
            raise InputError(f"`{name}` cannot be set to {value}", plan.domain, remedy)
    return plan


def _owners(plan: Plan, name: str) -> Iterator[str]:
    return (part for part in ("model", "aggregator") if name in getattr(plan, part).parameters)


def _check(name: str, value: Argument, kind: plugins.Kind, owner: str) -> None:
    [parameter] = (p for p in plugins.descriptors(kind)[owner].parameters if p.name == name)
    usual, low, high = type(parameter.default), parameter.minimum, parameter.maximum
    fits = type(value) is usual or (usual is float and type(value) is int)
    if fits and isinstance(value, int | float):
        fits = (low is None or value >= low) and (high is None or value <= high)
    if not fits or (parameter.choices and value not in parameter.choices):
        remedy = f"try values like its default, {parameter.default}"
        raise InputError(f"`{name}` cannot be set to {value}", owner, remedy)


def _evaluate(opened: Job, plan: Plan) -> Evaluation:
    job = Job(plan, opened.index, opened.workshop)
    division = job.division()
    lessons = list(job.cases(division.learn))
    if division.method == "cross-validation":
        rows = job.cross_validate(lessons)
    else:
        saved = job.workshop.train(plan, lessons)
        rows = job.workshop.fill(saved, job.cases(division.fill), len(division.fill))
    return _scored(plan, evaluation(plan, {r.event.id: r.marks for r in rows}, division.method))


def _scored(plan: Plan, found: Evaluation | None) -> Evaluation:
    if found is None:
        remedy = "give the table some rows whose values are known"
        raise InputError("there is nothing to score", plan.events.path or plan.domain, remedy)
    return found
