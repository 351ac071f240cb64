"""What `ietool check` does, for programs: compares a spec's known rows with their documents."""

from dataclasses import dataclass

from ielang.plan import Plan
from ietool.api import Resources, open_job
from ietool.errors import InputError
from ietool.extractor import Extractor
from ietool.records import Event
from ietool.supervise import check
from ietool.supervise.check_misses import NearMiss, near_misses


@dataclass(frozen=True)
class DataCheck:
    rows: int
    """The rows that are learned from. No cell of any other row is compared with the text."""
    unlinked: tuple[Event, ...]
    """The rows with no document, whether they are to be learned from or filled."""
    slots: tuple[check.SlotCheck, ...]
    near_misses: tuple[NearMiss, ...]
    clashes: tuple[check.Clash, ...]
    breaches: tuple[check.Breach, ...]
    rules: tuple[check.RuleCheck, ...]


def check_data(plan: Plan, resources: Resources | None = None, *, misses: int = 5) -> DataCheck:
    """Nothing is trained. Each slot gives up to `misses` near misses."""
    if not plan.events.path:
        remedy = 'add `events "table.csv"` to the spec, or pass --events'
        raise InputError("there is no table of events to check", plan.domain, remedy)
    with open_job(plan, resources) as job:
        division = job.division()
        cases = list(job.cases(division.learn))
        unlinked = {
            case.event.id: case.event
            for some in (cases, job.cases(division.fill))
            for case in some
            if not case.excerpts
        }
        parser = job.workshop.parser(cases)
        _, lesson = Extractor.prepare(plan, cases, parser)
        job.workshop.keep(parser)
    slots = tuple(check.check_slots(lesson))
    return DataCheck(
        len(cases),
        tuple(unlinked[name] for name in sorted(unlinked)),
        slots,
        tuple(miss for s in slots for miss in near_misses(lesson, s.slot, s.missing, most=misses)),
        tuple(sorted(check.check_clashes(lesson), key=lambda clash: -clash.rows)),
        tuple(check.check_constraints(lesson)),
        tuple(check.check_rules(lesson)),
    )
