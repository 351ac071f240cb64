"""Tells a range, such as "10 to 15 million", from two numbers that merely stand close."""

from typing import TYPE_CHECKING

from ietool.text.english import CURRENCY_SIGNS
from ietool.text.sentences import Gap

if TYPE_CHECKING:
    from ietool.text.tokens import Tokens
    from ietool.values.numbers import Number


def is_range(tokens: Tokens, low: Number, high: Number) -> bool:
    words = tokens.folded
    if (
        high.start - low.end != 1 + (words[high.start - 1] in CURRENCY_SIGNS)
        or low.amount >= high.amount
    ):
        return False
    before = low.start - 1 - (words[low.start - 1] in CURRENCY_SIGNS)
    match words[low.end]:
        case "and":
            linked = words[before] == "between"
        case "to":
            linked = words[before] not in ("from", "by")  # "Rose from 10 to 15" is a change.
        case "-":
            linked = _are_estimates(low, high) and not _in_name(tokens, before, high.end)
        case _:
            return False
    return linked and tokens.joined(low.start, high.end)


def _are_estimates(low: Number, high: Number) -> bool:
    """Estimates are near each other, and small or round, which 737-800 is not."""
    are_round = high.amount < 100 or not (low.amount % 10 or high.amount % 10)
    return are_round and high.amount <= 5 * low.amount


def _in_name(tokens: Tokens, before: int, after: int) -> bool:
    """Whether the tokens on either side make the numbers part of a name, a code or a date."""
    words = tokens.folded
    if words[after] in ("-", "/", ":") and tokens.gap[after] == Gap.NONE:
        return True
    if not tokens.joined(before, after):
        return False
    glued = tokens.gap[before + 1] == Gap.NONE and words[before] != "("
    return bool(glued) or (
        tokens.spell(before, before + 1).istitle() and not _opens(tokens, before)
    )


def _opens(tokens: Tokens, at: int) -> bool:
    return not tokens.joined(at - 1, at + 1)
