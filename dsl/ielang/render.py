"""Draws diagnostics for a terminal: the message, the place, the underlined line and the remedy."""

import unicodedata
from collections.abc import Iterable
from typing import Literal

from ielang.diagnostics import Diagnostic
from ielang.source import Span

type Role = Literal["error", "warning", "message", "margin", "help", "text"]
type Piece = tuple[str, Role]

_CONTEXT = 90
"""The most characters shown before a span, in it and after it."""
_LONGEST_MESSAGE = 500


def render(diagnostics: Iterable[Diagnostic]) -> str:
    return "\n\n".join("".join(text for text, _ in pieces(each)) for each in diagnostics)


def pieces(diagnostic: Diagnostic) -> list[Piece]:
    """The drawing in pieces, each with a role that a terminal may colour."""
    span, severity = diagnostic.span, diagnostic.severity
    number = str(span.source.position(span.start)[0])
    margin = " " * len(number)
    drawn: list[Piece] = [
        (f"{severity}[{diagnostic.code}]", severity),
        (f": {_brief(diagnostic.message)}\n", "message"),
        (f"{margin}--> ", "margin"),
        (f"{_visible(str(span))}\n", "text"),
    ]
    if span.source.text:
        before, marked, after = _excerpt(span)
        drawn += [
            (f"{margin} |\n{number} | ", "margin"),
            (f"{before}{marked}{after}".rstrip() + "\n", "text"),
            (f"{margin} | ", "margin"),
            (" " * _width(before) + "^" * max(1, _width(marked)) + "\n", severity),
        ]
    return [*drawn, (f"{margin} = help: ", "help"), (_brief(diagnostic.remedy), "text")]


def _excerpt(span: Span) -> tuple[str, str, str]:
    number, column = span.source.position(span.start)
    line, start = span.source.lines[number - 1], column - 1
    end = start + min(span.end - span.start, _CONTEXT)
    before = ("..." if start > _CONTEXT else "") + line[max(0, start - _CONTEXT) : start]
    after = line[end : end + _CONTEXT] + ("..." if len(line) > end + _CONTEXT else "")
    return _visible(before), _visible(line[start:end]), _visible(after)


def _brief(text: str) -> str:
    half = _LONGEST_MESSAGE // 2
    return _visible(text if len(text) <= _LONGEST_MESSAGE else f"{text[:half]}...{text[-half:]}")


def _visible(text: str) -> str:
    """Text that can neither command the terminal nor move the underline."""
    spaced = (" " if character.isspace() else character for character in text.replace("\t", "    "))
    return "".join(character if character.isprintable() else "\ufffd" for character in spaced)


def _width(text: str) -> int:
    spacing = (character for character in text if not unicodedata.combining(character))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)
