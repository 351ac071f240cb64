"""What is wrong with a spec, as data that serves the terminal, JSON and the editor."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from ielang import limits
from ielang.source import Span


class Code(StrEnum):
    """Each has an entry in `explanations.toml`. Those that begin with W are warnings."""

    SYNTAX = "E101"
    UNKNOWN_STATEMENT = "E102"
    UNCLOSED = "E103"
    NOT_TEXT = "E104"
    LIMIT = "E105"
    UNKNOWN_MODULE = "E201"
    CYCLE = "E202"
    DUPLICATE = "E203"
    NO_SLOTS = "E204"
    RESERVED = "E205"
    UNKNOWN_SLOT = "E301"
    UNKNOWN_TYPE = "E302"
    UNKNOWN_METHOD = "E303"
    PARAMETER = "E304"
    BAD_VALUE = "E305"
    WRONG_TYPE = "E306"
    BAD_REGEX = "E307"
    BAD_PATTERN = "E308"
    BAD_TEST = "E309"
    MISSING_FILE = "E401"
    BAD_FILE = "E402"
    MISSING_COLUMN = "E403"
    MISSING_DATA = "W401"
    SAME_DOCUMENTS = "W402"


@dataclass(frozen=True)
class Diagnostic:
    code: Code
    span: Span
    message: str
    remedy: str

    @property
    def severity(self) -> Literal["error", "warning"]:
        return "warning" if self.code.startswith("W") else "error"

    def as_dict(self) -> dict[str, str | int]:
        source = self.span.source
        start, end = source.position(self.span.start), source.position(self.span.end)
        return {
            "code": self.code.value,
            "severity": self.severity,
            "file": source.name,
            **dict(zip(("line", "column", "end_line", "end_column"), start + end, strict=True)),
            "message": self.message,
            "remedy": self.remedy,
        }


class LimitReached(Exception):
    """Checking cannot go on. The report already says why."""


class Report:
    """Gathers the diagnostics of one compilation."""

    def __init__(self) -> None:
        self._found: dict[Diagnostic, None] = {}

    def add(self, code: Code, span: Span, message: str, remedy: str) -> None:
        if len(self._found) >= limits.ERRORS:
            message = f"stopped after {limits.ERRORS} errors"
            raise self.stop(span, message, "mend those, or check that this file is a spec")
        self._found[Diagnostic(code, span, message, remedy)] = None

    def stop(self, span: Span, message: str, remedy: str) -> LimitReached:
        self._found[Diagnostic(Code.LIMIT, span, message, remedy)] = None
        return LimitReached()

    def duplicate(self, what: str, again: Span, first: Span, remedy: str = "keep one") -> None:
        line = first.source.position(first.start)[0]
        where = f"on line {line}" if first.source is again.source else f"at {first}"
        self.add(Code.DUPLICATE, again, f"{what} is given twice, first {where}", remedy)

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return in_order(self._found)


def in_order(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    return tuple(sorted(diagnostics, key=lambda d: (d.span.source.path, d.span.start)))


def nearest(word: str, choices: Iterable[str]) -> str | None:
    folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word.casefold()[:100], folded, n=1, cutoff=0.65)
    return folded[close[0]] if close else None


def suggest(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """One did-you-mean; failing that `otherwise`, or else the choices."""
    choices = list(choices)
    if close := nearest(word, choices):
        return f"did you mean `{close}`?"
    return otherwise or f"use {either(f'`{choice}`' for choice in choices)}"


def either(phrases: Iterable[str], *, most: int = 12) -> str:
    *others, last = list(phrases) or ["nothing"]
    if len(others) >= most:
        others, last = others[:most], f"one of {len(others) + 1 - most} more"
    return f"{', '.join(others)} or {last}" if others else last
