"""Rejoins the words that a printed page broke at the ends of its lines."""

import re

from ietool.text.lexicon import lexicon
from ietool.text.words import JOINER

_BREAK = re.compile(r"[-‐\u00ad](?<=[^\W\d_]{2}.) ?\r?\n[ \t]*(?=([a-zß-ÿ]{2,}))")
_FIRST_PART = re.compile(r"[^\W\d_]+$")
_LONGEST = 30


def rejoined(text: str) -> str:
    """It has the same length. Wire copy breaks lines only at true hyphens, and stays as it is."""
    breaks = {found.start(): _words(found) for found in _BREAK.finditer(text)}
    if not any(whole and not parts for whole, parts in breaks.values()):
        return text

    def mend(found: re.Match[str]) -> str:
        whole, parts = breaks[found.start()]
        return found[0] if parts and not whole else JOINER * len(found[0])

    return _BREAK.sub(mend, text)


def _words(found: re.Match[str]) -> tuple[bool, bool]:
    """Whether the whole is a known word, and whether both parts are."""
    before = found.string[max(0, found.start() - _LONGEST) : found.start()]
    first = _FIRST_PART.findall(before)[0]
    whole, *parts = lexicon().rows_of([first + found[1], first, found[1]]).tolist()
    return bool(whole) and not before.endswith(f"-{first}"), all(parts)
