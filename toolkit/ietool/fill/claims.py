"""Keeps one value out of two slots that never share one in the table."""

from collections.abc import Sequence
from itertools import combinations

from ielang.plan import Slot
from ietool.fill.pool import Field, strongest_first
from ietool.fill.protocol import Option
from ietool.mentions.table import Mentions
from ietool.models.protocol import Lesson
from ietool.supervise.cells import KnownCell
from ietool.values.slot_type import FROM_TABLE

type Exclusions = Sequence[Sequence[int]]
"""By slot: the others that cannot have its value."""

RARE = 0.05
"""The chance that a new row gives both slots one value. It takes 8 rows to show so little."""
_SERIOUS = 0.05


def learn_exclusions(lesson: Lesson) -> Exclusions:
    """Only slots of a like type count, since a town may well have the name of its region."""
    slots = lesson.mentions.schema.slots
    exclusions: list[list[int]] = [[] for _ in slots]
    for first, second in combinations(range(len(slots)), 2):
        if _alike(slots[first], slots[second]):
            both = ((_keys(row[first]), _keys(row[second])) for row in lesson.matches.cells)
            shared = [bool(ours & theirs) for ours, theirs in both if ours and theirs]
            if (sum(shared) + 0.5) / (len(shared) + 2) <= RARE:
                exclusions[first].append(second)
                exclusions[second].append(first)
    return exclusions


def settle(field: Field, mentions: Mentions, exclusions: Exclusions) -> None:
    """The weaker claim keeps only the part of its confidence that the stronger leaves in doubt."""
    contested = [slot for slot, others in enumerate(exclusions) if others]
    for case in {case for case, slot in field if slot in contested}:
        options = (option for slot in contested for option in field.get((case, slot), ()))
        claims = strongest_first([o for o in options if o.rows and o.confidence > _SERIOUS])
        for at, option in enumerate(claims):
            stronger = (other for other in claims[:at] if other.slot in exclusions[option.slot])
            if same := [other.confidence for other in stronger if _same(option, other, mentions)]:
                many = mentions.schema.slots[option.slot].many
                _give_up(option, max(same), [] if many else field[case, option.slot])


def _alike(first: Slot, second: Slot) -> bool:
    return any(choice in second.type for choice in first.type if choice.name not in FROM_TABLE)


def _keys(cell: KnownCell | None) -> set[str]:
    return {value.key for _, value in cell.values} if cell else set()


def _same(option: Option, other: Option, mentions: Mentions) -> bool:
    """`Mayor Ann Lee` is the `Ann Lee` that it ends in, but `Acme oil unit` is not `Acme`."""
    ours, theirs = mentions.end[[option.rows[0], other.rows[0]]].tolist()
    named = option.value.number is None  # Equal numbers in two places are two facts.
    return bool(ours == theirs or (named and option.value.key == other.value.key))


def _give_up(option: Option, share: float, competitors: list[Option]) -> None:
    """What it loses goes to the slot's other answers."""
    lost = share * option.confidence
    option.confidence -= lost
    for other in competitors:
        if other is not option:
            other.confidence /= max(1 - lost, other.confidence + option.confidence, 1e-9)
