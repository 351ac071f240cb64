"""Tells a column of classes, such as Yes and No, from one whose values the text spells out."""

from collections import Counter
from dataclasses import replace

from ietool.draft.columns import Column
from ietool.draft.outline import Declaration
from ietool.draft.sample import Sample
from ietool.text.quoting import quote
from ietool.text.words import name_key
from ietool.values.category import NO, YES

TELLING = 0.6
"""A type that finds this share of the values, beyond chance, reads them off the text."""
ALWAYS = 0.9
"""So does one that finds this share, though other rows' texts mention them too."""


def as_category(column: Column, typed: Declaration, sample: Sample) -> Declaration | None:
    """None, if the column is neither a flag nor a few classes, or if `typed` finds them."""
    values = [text for text, _ in Counter(column.texts).most_common()]
    yes, no = ([text for text in values if name_key(text) in side] for side in (YES, NO))
    flag = bool(yes) and len(yes + no) == len(values) and (bool(no) or _ticked(column))
    classes = column.shape == "name" and len(values) > 1 and column.closed
    if not (flag or classes):
        return None
    trial = sample.trial(typed)
    if trial.lift >= TELLING or (trial.share >= ALWAYS and not flag):
        return None
    some = ", ".join(f"`{text}`" for text in values[:3])
    note = f"Such as {some}. The text seldom spells these out, so each is learned as a class."
    category = replace(typed, type="category", aliases=(), notes=(note,))
    if not flag:
        return category
    spellings = ({name_key(text): quote(text) for text in side[::-1]} for side in (yes, no))
    aliases = tuple(" <-> ".join(side.values()) for side in spellings if len(side) > 1)
    if no:
        return replace(category, options=(f"default {quote(no[0])}",), aliases=aliases)
    ticks = (f"Some rows have `{yes[0]}`, so a blank is taken to mean No.",)
    return replace(category, options=("blank means none",), aliases=aliases, notes=ticks)


def _ticked(column: Column) -> bool:
    """Whether a blank stands for No. Among bare ones, it may be a count that is not known."""
    return not all(column.cells) and (column.shape == "name" or len(column.texts) >= 10)
