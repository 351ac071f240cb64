"""Checks a regular expression by compiling it, once it is known to be safe to compile."""

import re

from ielang import limits
from ielang.diagnostics import Code, Report
from ielang.syntax import Atom

_PIECE = re.compile(r"\{0*([0-9]{1,12})[0-9,]*\}|\\.|.")


def check_regex(pattern: Atom, report: Report) -> None:
    import regex  # Most specs have no pattern, and need not wait for this import.

    if _unrolled_length(pattern.text) > limits.REGEX_LENGTH:
        message = f"with its repeats written out, this is over {limits.REGEX_LENGTH:,} characters"
        report.add(Code.LIMIT, pattern.span, message, "use `+`, smaller counts or a word list")
        return
    try:
        regex.compile(pattern.text)
    except Exception as error:  # Besides its own error, `regex` raises several of Python's.
        remedy = "put a backslash before any of ( ) [ ] { } * + ? / that stands for itself"
        report.add(Code.BAD_REGEX, pattern.span, f"not a regular expression: {error}", remedy)


def _unrolled_length(pattern: str) -> int:
    """Compiling writes out the least number of each repeat, so `(a{999}){999}` is a million."""
    opened, length, last = [], 0, 0
    # In verbose mode, spaces may stand anywhere, even among the digits of a count.
    for piece in _PIECE.finditer("".join(pattern.split())):
        if piece[1]:
            length += last * max(0, int(piece[1]) - 1)
            last *= max(1, int(piece[1]))
        else:
            if piece[0] == "(":
                opened.append(length)
            length += 1
            last = length - opened.pop() if piece[0] == ")" and opened else 1
        if length > limits.REGEX_LENGTH:
            break
    return length
