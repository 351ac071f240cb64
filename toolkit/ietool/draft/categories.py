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
_YES, _NO = ("yes", "y", "true", "1"), ("no", "n", "false", "0")


def as_category(column: Column, typed: Declaration, sample: Sample) -> Declaration | None:
    """None, if the column has too many values, or only one, or if `typed` finds them."""
    values = [text for text, _ in Counter(column.texts).most_common()]
    yes, no = ([text for text in values if name_key(text) in side] for side in (_YES, _NO))
    flag = bool(yes and no) and len(yes + no) == len(values)
    classes = column.shape == "name" and len(values) > 1 and column.closed
    if not (flag or classes) or sample.trial(typed).lift >= TELLING:
        return None
    some = ", ".join(f"`{text}`" for text in values[:3])
    note = f"Such as {some}. The text seldom spells these out, so each is learned as a class."
    category = replace(typed, type="category", aliases=(), notes=(note,))
    if not flag:
        return category
    spellings = ({name_key(text): quote(text) for text in side[::-1]} for side in (yes, no))
    aliases = tuple(" <-> ".join(side.values()) for side in spellings if len(side) > 1)
    return replace(category, options=(f"default {quote(no[0])}",), aliases=aliases)
