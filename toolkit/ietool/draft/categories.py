"""Tells a column of classes, such as Yes and No, from one whose values the text spells out."""

from collections import Counter
from dataclasses import replace

from ietool.draft.columns import Column
from ietool.draft.outline import Declaration
from ietool.draft.sample import Sample
from ietool.text.quoting import quote
from ietool.text.words import name_key

TELLING = 0.6
"""A type that finds this share of the values, beyond chance, reads them off the text."""
_FLAGS = ({"yes", "no"}, {"y", "n"}, {"true", "false"}, {"1", "0"})
_NEGATIVE = frozenset({"no", "n", "false", "0"})


def is_closed(column: Column) -> bool:
    """Whether the same few values recur, so that a new row will hardly have another."""
    rows = Counter(map(name_key, column.texts))
    return len(rows) <= 12 and sum(n for n in rows.values() if n > 1) > 0.9 * rows.total()


def as_category(column: Column, typed: Declaration, sample: Sample) -> Declaration | None:
    """None, if the column has too many values or `typed` finds them."""
    flag = set(map(name_key, column.texts)) in _FLAGS
    if not (flag or (column.shape == "name" and is_closed(column))):
        return None
    if sample.trial(typed).lift >= TELLING:
        return None
    values = ", ".join(f"`{text}`" for text, _ in Counter(column.texts).most_common(3))
    note = f"Such as {values}. The text seldom spells these out, so each is learned as a class."
    category = replace(typed, type="category", aliases=(), notes=(note,))
    if not flag:
        return category
    negative = next(text for text in column.texts if name_key(text) in _NEGATIVE)
    return replace(category, options=(f"default {quote(negative)}",))
