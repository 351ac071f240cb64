"""Turns a column into a key or a slot, with its type, its aliases and its options."""

from dataclasses import replace

from ietool.draft.categories import as_category
from ietool.draft.columns import Column
from ietool.draft.lists import with_cardinality, with_commas
from ietool.draft.names import formal_type, identifier_type, name_type, with_aliases
from ietool.draft.numeric import numeric_type, time_type
from ietool.draft.outline import Declaration
from ietool.draft.sample import Sample, Trial
from ietool.text.words import name_key

USUALLY = 0.85
"""With this share of its values in the text, a text that states none is the exception."""
COPIED = 0.97
"""A column with this share of its values in the text was written from the text."""


def declare(column: Column, guess: Declaration, sample: Sample, *, splits: bool) -> Declaration:
    """`guess` is the declaration under which the sample's cells were read."""
    if column.shape == "name" and not guess.key:
        column, guess = with_commas(column, guess, sample)
    typed = _typed(column, replace(guess, notes=()), sample)
    if guess.key:
        return replace(guess, type=_for_key(typed), many=typed.many)
    if _is_title(column, sample):
        note = "The documents have this as their title, so it names the event and is not filled."
        return replace(typed, type=_for_key(typed), key=True, options=(), aliases=(), notes=(note,))
    if category := as_category(column, typed, sample):
        return category
    trial = sample.trial(typed)
    typed = replace(typed, notes=(_summary(column, trial), *typed.notes))
    # With no splits, the blank cells are the very ones that are to be filled.
    if splits and _blank_means_none(column, sample.copied(column.name)):
        note = "Nearly every value is in the text, so a blank is taken to mean that there is none."
        return replace(typed.noting(note), options=(*typed.options, "blank means none"))
    if typed.type == "count" and _silence_means_zero(column, trial):
        note = "Zero is common and other counts are stated, so silence is taken to mean zero."
        typed = replace(typed.noting(note), options=("default 0",))
    if all(column.cells) and not typed.many and trial.known >= 50 and trial.share >= USUALLY:
        note = "No row lacks it, so a doubtful value is given too."
        typed = replace(typed.noting(note), options=(*typed.options, "threshold 0.1"))
    return typed


def is_label(column: Column, declaration: Declaration, sample: Sample) -> bool:
    """Whether it is a serial number or the like: different in every row, and in no document."""
    if declaration.key or column.distinct < 0.95 or column.shape not in ("whole", "code", "name"):
        return False
    trial = sample.trial(declaration)
    return trial.known >= 10 and (trial.lift < 0.02 if column.shape == "whole" else not trial.hits)


def _typed(column: Column, guess: Declaration, sample: Sample) -> Declaration:
    if column.shape == "date":
        return guess
    if formal := time_type(column, guess, sample) or formal_type(column, guess):
        return with_cardinality(column, formal)
    if column.shape not in ("name", "code") and (number := numeric_type(column, guess, sample)):
        return number
    guess = with_cardinality(column, guess)
    if identifier := identifier_type(column, guess, sample):
        return identifier
    if column.shape == "code":
        return guess
    return with_aliases(column, name_type(column, guess, sample), sample)


def _for_key(typed: Declaration) -> str:
    """A key is given, so it is not worth the time and memory that trying every phrase takes."""
    return " | ".join(t for t in typed.type.split(" | ") if not t.startswith("phrase")) or "known"


def _is_title(column: Column, sample: Sample) -> bool:
    def titles(text: str) -> set[str]:
        return {name_key(text), name_key(text.split("(")[0])}

    same = [
        any(name_key(cell[0][0]) in titles(excerpt.document.title) for excerpt in case.excerpts)
        for case, cell in zip(sample.cases, sample.cells(column.name), strict=True)
        if cell
    ]
    return column.distinct > 0.5 and sum(same) > 0.8 * len(sample.cases)


def _summary(column: Column, trial: Trial) -> str:
    example = min(column.texts, key=lambda text: (text == "0", len(text) > 40))
    found = f"Such as `{example}`. Found in the text: {len(trial.hits)} of {trial.known} tried."
    return found + " That is hardly more than chance." * (trial.known >= 10 and trial.lift < 0.03)


def _blank_means_none(column: Column, copied: list[bool]) -> bool:
    blank = column.cells.count(()) / len(column.cells)
    return blank > 0 and column.shape != "whole" and 15 <= COPIED * len(copied) <= sum(copied)


def _silence_means_zero(column: Column, trial: Trial) -> bool:
    zeros = column.texts.count("0") / len(column.texts)
    return zeros >= 0.25 and trial.known >= 15 and trial.share >= USUALLY
