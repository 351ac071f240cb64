"""Blanks footnote marks, Markdown and HTML out of a text, and leaves each word where it was."""

import html
import re

from ietool.text.words import JOINER

_FOOTNOTE = r"""
    \[ (?:\d{1,3} | [a-z] | citation\ needed | note\ \d+) \] (?!\(http)
  | [¹²³⁰⁴-⁹†‡] (?<![\d\s]m[²³]) (?<![\d\s](?:[kcm]m|mi|ft|yd)[²³]) [¹²³⁰⁴-⁹†‡]*  # But not km²
"""
_TARGET = r"\( (?:https?:|[/\#]) (?:[^()\s] | \([^()\s]*\)){0,999} (?:\ \"[^\"\n]*\")? \)"
_MARKDOWN = rf"""
    ! \[ [^][\n]* \] {_TARGET}
  | \[ (?= [^][\n]{{1,300}} \] {_TARGET}) | \] {_TARGET}
  | [*_] (?<![\w*].) [*_]{{0,2}} (?=[^\s*_]) | [*_] (?<=[^\s*_].) [*_]{{0,2}} (?![\w*])
  | \# (?<![^\n].) \#{{0,5}} (?=\ )
"""
_BLOCKS = "p|div|br|hr|li|ul|ol|h[1-6]|tr|table|blockquote|figure|figcaption|section|article"
_INLINE = "a|b|i|u|em|strong|span|small|sup|sub|cite|time|font|img|td|th"
# Capitals are left alone: in wire copy, <A> is a ticker.
_TAG = rf"</? (?: (?P<block>{_BLOCKS}) | {_INLINE}) (?:\s[^<>]{{0,999}} | /)? >"
_MARKUP = re.compile(
    rf"(?=[]\[¹²³⁰⁴-⁹†‡!*_\#<&]) (?: {_FOOTNOTE} | {_MARKDOWN} | {_TAG} | &\#?\w{{2,8}}; )",
    re.VERBOSE,
)


def without_markup(text: str) -> str:
    """It has the same length, so that offsets hold."""
    if "\n" not in text:  # An export may have written each line break as two characters.
        text = text.replace(r"\r\n", "\n   ").replace(r"\n", "\n ")
    return _MARKUP.sub(_plain, text)


def _plain(found: re.Match[str]) -> str:
    if found[0].startswith("&"):
        return html.unescape(found[0]).rjust(len(found[0]), JOINER)
    breaks = {None: "", "br": "\n"}.get(found["block"], "\n\n")
    return breaks.ljust(len(found[0]))
