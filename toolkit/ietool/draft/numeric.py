"""Chooses the type of a column of numbers: a count, a year, a code, money or a quantity."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ietool.draft.columns import Column, is_date, shape_of
from ietool.draft.outline import Declaration
from ietool.draft.sample import Sample, Trial, spread
from ietool.errors import InputError
from ietool.read.cells import rescaled
from ietool.text.english import FUNCTION_WORDS, MONTHS, SCALES
from ietool.text.quoting import quote
from ietool.values.numbers import plain_number
from ietool.values.units import meanings

NEARLY = 0.7
"""A type with a unit is taken if it finds this share of what bare numbers find."""
_SCALES = frozenset({"", "k", "m", "b", *SCALES})
_MONEY_SCALES = (10**3, 10**6, 10**9)
_RESCALED = 0.15
"""The share of the values that a scale must find. With several to try, chance finds a few."""
_SHARE = re.compile(r"0([.,]\d+)?|1")


def first_guess(column: Column) -> Declaration:
    """A type that reads every cell, going by their looks alone."""
    odd = [text for cell in column.cells for names in cell for text in names]
    odd = sorted({text for text in odd if not is_date(text)}) if column.shape == "date" else []
    types = {
        # The reader refuses a cell that is no date, unless the type has another member.
        "date": f"date | words {', '.join(map(quote, odd[:5]))}" if odd else "date",
        "whole": "count",
        "decimal": "number",
        "code": "code",
    }
    its_type = types.get(column.shape, "phrase")
    return Declaration(column.name, column.header, its_type, many=column.listed)


def time_type(column: Column, guess: Declaration, sample: Sample) -> Declaration | None:
    """None, unless the cells are times of day. Bare figures are so only if the text says so."""
    time, texts = replace(guess, type="time"), spread(column.texts, 100)
    read = sample.slot_type(time).read
    if sum(len(text) < 16 and bool(read(text)) for text in texts) < 0.9 * len(texts):
        return None
    if column.shape in ("whole", "decimal", "code"):
        return time if sample.trial(time).lift >= max(sample.trial(guess).lift, 0.1) else None
    # A lap's time looks the same, but then the text has its seconds too.
    copied, seconds = sample.copied(column.name), all(text.count(":") == 2 for text in texts)
    return None if seconds and 2 * sum(copied) > len(copied) else time


def numeric_type(column: Column, guess: Declaration, sample: Sample) -> Declaration | None:
    """None, if the values turn out to be names that have numbers in them."""
    if column.shape == "amount":
        written = _written_amount(column, guess, sample)
        return written and _with_scale(written, sample)
    whole = column.shape == "whole"
    figures = sample.trial(replace(guess, type=r"/\d+/" if whole else "number"))
    plain = sample.trial(guess) if whole else figures
    rivals = [
        (trial.lift, -rank, rival)
        for rank, rival in enumerate(_measures(column, guess, sample, figures))
        if (trial := sample.trial(rival)).lift > NEARLY * max(plain.lift, figures.lift, 0.05)
        and (trial.lift > _RESCALED or not rival.options)
    ]
    if rivals:
        best = max(rivals, key=lambda rival: rival[:2])[2]
        return best.noting("The cells are bare numbers; the type follows the text.")
    if not whole:
        return replace(guess, type="number").noting("No unit goes with these numbers.")
    if _labelled(figures, sample) and column.distinct > 0.3:
        return replace(guess, type="code")
    # A count is never part of a longer word, as 25 is of "25-year-old".
    wider = replace(guess, type="number")
    gain = sample.trial(wider).lift - plain.lift
    return wider if gain > max(0.1, 1.5 / max(plain.known, 1)) else guess


def _measures(
    column: Column, guess: Declaration, sample: Sample, figures: Trial
) -> Iterator[Declaration]:
    """What bare numbers may stand for, going by the header and by the words beside them."""
    if all(map(is_date, column.texts)):  # Years, or days that have lost their format.
        yield replace(guess, type="date")
    for scale in (1, *_MONEY_SCALES):
        if currency := _currency_in_text(guess, sample, scale):
            yield _scaled(replace(guess, type=_money(currency)), scale)
    if all(_SHARE.fullmatch(text) for text in column.texts):  # As a spreadsheet keeps 5%.
        yield _scaled(replace(guess, type='quantity("%")'), 100)
    tokens = sample.tokens
    beside = Counter(
        _unit_of(tokens.text[tokens.end[hit.end - 1] :][:20]) for hit in figures.hits
    ).most_common(3)
    heading = re.findall(r"[^\W\d_]+(?:/\w+)?|%", column.header)[1:][-1:]
    for unit in dict.fromkeys([*heading, *(unit for unit, times in beside if times > 1)]):
        if quantity := _quantity(guess, unit, sample):
            yield quantity


def _scaled(found: Declaration, scale: int) -> Declaration:
    if scale == 1:
        return found
    note = f"The text has {scale:,} times the number in the cell."
    return replace(found.noting(note), options=(f"scale {scale}",))


def _with_scale(found: Declaration, sample: Sample) -> Declaration:
    """A column of millions may have a currency's sign in each cell."""
    scales = (1, *_MONEY_SCALES) if found.type.startswith("money") else (1,)
    lifts = {scale: sample.trial(_scaled(found, scale)).lift for scale in scales}
    best = max(lifts, key=lifts.__getitem__)
    return _scaled(found, best) if lifts[best] > lifts[1] + _RESCALED else found


def _written_amount(column: Column, guess: Declaration, sample: Sample) -> Declaration | None:
    texts = spread([text for text in column.texts if shape_of(text) == "amount"], 200)
    in_words = sum(shape_of(text) == "name" for text in column.texts) > 0.02 * len(column.texts)
    known = " | known" * in_words
    # With a currency that nothing names, only the cells that name their own are told apart.
    read = sample.slot_type(replace(guess, type=_money("XXX"))).read
    currencies = Counter(value.key.split()[-1] for text in texts if (value := read(text)))
    del currencies["XXX"]
    if currencies.total() > len(texts) / 2:
        return replace(guess, type=_money(currencies.most_common(1)[0][0]) + known)
    units = Counter(_unit_of(re.split(r"\d(?![\d.,])", text, maxsplit=1)[-1]) for text in texts)
    if {unit.lower() for unit in units} <= _SCALES and (plain := _shortened(guess, sample)):
        return plain
    for unit, _ in units.most_common(3):
        if quantity := _quantity(guess, unit, sample):
            read = sample.slot_type(quantity).read
            if sum(map(bool, map(read, texts))) > len(texts) / 2:
                tolerant = _with_tolerance(quantity, unit, column, sample)
                return replace(tolerant, type=tolerant.type + known)
    if len(units) <= 3 + len(texts) / 10 and not any(unit.istitle() for unit in units):
        fractions = any(re.search(r"\d\.\d", text) for text in column.texts)
        return None if fractions else replace(guess, type="count")
    return None


def _shortened(guess: Declaration, sample: Sample) -> Declaration | None:
    """Cells such as "1.2M" are money or counts, if the text bears that out. They may be metres."""
    currency = _currency_in_text(guess, sample)
    rivals = [replace(guess, type=name) for name in (_money(currency or "USD"), "count")]
    lift, best = max(((sample.trial(r).lift, r) for r in rivals), key=lambda pair: pair[0])
    return best if lift > 0.2 else None


def _with_tolerance(found: Declaration, unit: str, column: Column, sample: Sample) -> Declaration:
    """A cell that gives one value in two units shows how far rounding moves it."""
    read, gaps = sample.slot_type(found).read, []
    for names in spread([names for cell in column.cells for names in cell if len(names) > 1], 300):
        amounts = [v.number for name in names if (v := read(name)) and v.number is not None]
        if len(amounts) > 1:
            gaps.append(max(amounts) - min(amounts))
    if not gaps or not (gap := float(np.quantile(gaps, 0.95))):
        return found
    step = 10 ** math.floor(math.log10(gap))
    within = plain_number(math.ceil(gap / step) * step)
    return replace(found, type=f"quantity({_argument(unit)}, within: {within})").noting(
        f"The two units of a cell differ by up to {within} {unit}."
    )


def _quantity(guess: Declaration, unit: str, sample: Sample) -> Declaration | None:
    """A count of "points" or "shots" is no quantity, though a spec may name them as units."""
    if not any(meanings(unit)):
        return None
    quantity = replace(guess, type=f"quantity({_argument(unit)})")
    try:
        sample.slot_type(quantity)
    except InputError:
        return None
    return quantity


def _currency_in_text(guess: Declaration, sample: Sample, scale: int = 1) -> str | None:
    money = sample.slot_type(replace(guess, type="money"))
    texts = (names[0] for cell in sample.cells(guess.name) for names in rescaled(cell, scale))
    amounts = {value.number for text in texts if (value := money.read(text))}
    candidates = money.propose(sample.tokens)
    currencies = Counter(found.kind for found in candidates if found.value.number in amounts)
    return max(currencies, key=currencies.__getitem__, default=None)


def _labelled(figures: Trial, sample: Sample) -> bool:
    """Whether the numbers mostly follow one capitalised word, as in "Route 9"."""
    tokens = sample.tokens
    before = Counter(tokens.words[tokens.word[hit.start - 1]] for hit in figures.hits)
    return any(
        word.istitle() and word.lower() not in {*FUNCTION_WORDS, *MONTHS} and times > 2
        for word, times in before.items()
        if times > 0.4 * before.total()
    )


def _unit_of(after: str) -> str:
    """An age has none, since it is as often bare: "Ann Lee, 25"."""
    found = re.match(r"[\s-]?(%|°?[^\W\d_]++(?:/[a-z]+)?)(?![ -]old\b)", after)
    return found[1] if found else ""


def _money(currency: str) -> str:
    return "money" if currency == "USD" else f"money({quote(currency)})"


def _argument(unit: str) -> str:
    return unit if unit.isidentifier() else quote(unit)
