"""The Lark grammar, and what its tables say may come next."""

import os
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path

from lark import Lark, Token
from lark.parsers.lalr_analysis import Shift
from lark.parsers.lalr_interactive_parser import InteractiveParser
from platformdirs import user_cache_dir

from ielang.lalr import load_parser

END = "$END"


@cache
def _lark() -> Lark:
    text = files("ielang.grammars").joinpath("ie.lark").read_text(encoding="utf-8")
    return load_parser(text, Path(os.environ.get("IETOOL_HOME") or user_cache_dir("ietool")))


def tokenize(text: str) -> Iterator[Token]:
    """Every token but white space: comments and stray characters too."""
    return (token for token in _lark().lex(text, dont_ignore=True) if token.type != "SPACE")


def begin_statement() -> InteractiveParser:
    return _lark().parse_interactive("")


@cache
def spellings() -> dict[str, str]:
    """The keywords and marks, by token type."""
    return {t.name: t.pattern.value for t in _lark().terminals if t.pattern.type == "str"}


@cache
def keywords() -> dict[str, str]:
    return {kind: word for kind, word in spellings().items() if word.isidentifier()}


@cache
def statement_keywords() -> dict[str, str]:
    return {kind: keywords()[kind] for kind in expected(begin_statement())}


def is_word(token: Token) -> bool:
    return token.type == "NAME" or token.type in keywords()


def expected(parser: InteractiveParser) -> list[str]:
    state = parser.parser_state
    listed = state.parse_conf.states[state.position]
    return sorted(kind for kind in listed if kind.isupper() and accepts(parser, kind))


def accepts(parser: InteractiveParser, kind: str) -> bool:
    """Whether a token of this type can come next.

    LALR tables merge the lookaheads of similar states, so this follows the reductions through.
    Lark's own `accepts` does so for every type, by copying the parser: too slow for each token.
    """
    table, stack = parser.parser_state.parse_conf, list(parser.parser_state.state_stack)
    while entry := table.states[stack[-1]].get(kind):
        action, rule = entry
        if action is Shift:
            return True
        del stack[len(stack) - len(rule.expansion) :]
        stack.append(table.states[stack[-1]][rule.origin.name][1])
        if kind == END and stack[-1] == table.end_state:
            return True
    return False
