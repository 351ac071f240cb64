"""The apostrophe that keeps a spreadsheet from running a cell as a formula."""

import re

# Apostrophes that are already there count too, so that the guard can always be taken off again.
_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")
_NEGATIVE = re.compile(r"-\d+(\.\d+)?( [\w°/]+)?")


def guard(text: str) -> str:
    """Puts an apostrophe before text that would begin a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE.fullmatch(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and guard(text[1:]) == text else text
