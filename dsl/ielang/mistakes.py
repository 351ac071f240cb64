"""Puts syntax errors into words."""

from collections.abc import Sequence

from lark import Token

from ielang import grammar, limits
from ielang.diagnostics import Code, either, nearest
from ielang.source import Source, Span

type Mistake = tuple[Code, Span, str, str]

FORMS = {
    "domain": "domain NAME",
    "use": 'use std.numbers, "other.ie"',
    "extend": 'extend "other.ie"',
    "remove": "remove SLOT, SLOT",
    "events": 'events "table.csv" { dates day_first }',
    "corpus": 'corpus "news/" { skip broken }',
    "corrections": 'corrections "fixes.csv"',
    "documents": 'documents mentioning "words {KEY}" and KEY within 7 days after KEY',
    "type": 'type NAME = ORG | words "a", "b" | /regex/',
    "key": "key NAME : TYPE",
    "slot": 'slot NAME : TYPE { column "Heading" }',
    "relation": "relation NAME(KEY: TYPE, SLOT: TYPE)",
    "alias": 'alias SLOT : "a name" <-> "another"',
    "aliases": 'aliases SLOT from "names.csv"',
    "prefer": 'prefer SLOT : "some words" ... @',
    "forbid": 'forbid SLOT : "some words" ... @',
    "imply": 'imply SLOT = VALUE : "some words"',
    "constraint": "constraint SLOT + SLOT <= SLOT",
    "features": "features NAME, NAME(PARAMETER: VALUE)",
    "model": "model NAME(PARAMETER: VALUE)",
    "aggregate": "aggregate NAME(PARAMETER: VALUE)",
    "triggers": 'triggers "a word", "another"',
    "require": 'require "a word", "or another"',
    "component": 'component KIND from "folder"',
    "test": 'test "name" { text "..."  expect SLOT = VALUE }',
}
"""The shape of each statement."""

_KINDS = {
    "NAME": "a name",
    "STRING": "a quoted string",
    "NUMBER": "a number",
    "REGEX": "a /regex/",
    grammar.END: "the end of the statement",
}
_CLOSERS = {"(": ")", "{": "}"}


def span_of(source: Source, token: Token) -> Span:
    return Span(source, token.start_pos or 0, token.end_pos or 0)


def unexpected(
    source: Source, taken: Sequence[Token], token: Token, choices: Sequence[str]
) -> Mistake:
    span = span_of(source, token)
    if token.startswith("//"):
        return Code.SYNTAX, span, "`//` does not begin a comment", "write `#`"
    if token.type == "UNCLOSED" and token[0] == '"':
        remedy = 'end it with " on this line; for several lines, use """ at both ends'
        return Code.UNCLOSED, span, "this string is never closed", remedy
    if token.type == "UNCLOSED" and "REGEX" in choices and taken[-1] in (":", "=", "|", "many"):
        return Code.UNCLOSED, span, "this regular expression is never closed", "end it with /"
    keyword = misspelt_keyword(token, choices)
    guess = f"did you mean `{keyword}`?" if keyword else ""
    if not taken:
        if parts := run_together(token):
            guess = f"did you mean `{' '.join(parts)}`?"
        remedy = guess or f"begin with {either(FORMS, most=len(FORMS))}"
        return Code.UNKNOWN_STATEMENT, span, f"no statement begins with `{token}`", remedy
    message = f"expected {_wanted(choices)}, but found `{token}`"
    return Code.SYNTAX, span, message, guess or _remedy(taken, token, choices)


def unfinished(source: Source, taken: Sequence[Token], choices: Sequence[str]) -> Mistake:
    opened: list[Token] = []
    for token in taken:
        if token in _CLOSERS:
            opened.append(token)
        elif token in _CLOSERS.values():
            opened.pop()
    if opened and (closer := _CLOSERS[opened[-1]]) in map(grammar.spellings().get, choices):
        message = f"this `{opened[-1]}` is never closed"
        return Code.UNCLOSED, span_of(source, opened[-1]), message, f"add `{closer}`"
    message = f"expected {_wanted(choices)} after `{taken[-1]}`"
    return Code.SYNTAX, span_of(source, taken[-1]), message, _form(taken)


def too_deep(source: Source, token: Token) -> Mistake:
    message = f"brackets are nested more than {limits.NESTING} deep"
    return Code.LIMIT, span_of(source, token), message, "remove those that are not needed"


def too_long(source: Source) -> tuple[Span, str, str]:
    message = f"a spec may be at most {limits.SPEC_BYTES // 10**6} MB and {limits.TOKENS:,} tokens"
    return Span(source), message, "move long lists to files, with `words from` and `aliases from`"


def misspelt_keyword(token: Token, choices: Sequence[str]) -> Token | None:
    """The keyword that the author probably meant, in the token's place."""
    kinds = {grammar.keywords()[kind]: kind for kind in choices if kind in grammar.keywords()}
    if not grammar.is_word(token) or ("SLOT" in choices and run_together(token)):
        return None
    close = nearest(token, kinds)
    return Token.new_borrow_pos(kinds[close], close, token) if close else None


def run_together(token: Token) -> tuple[str, str] | None:
    """A keyword and a name with no space between them."""
    for keyword in FORMS:
        if token.startswith(keyword) and len(token) > len(keyword) + 1:
            return keyword, token[len(keyword) :]
    return None


def _wanted(choices: Sequence[str]) -> str:
    marks = sorted(f"`{grammar.spellings()[kind]}`" for kind in choices if kind not in _KINDS)
    kinds = [words for kind, words in _KINDS.items() if kind in choices]
    return either([*kinds[:-1], *marks, *kinds[-1:]] if grammar.END in choices else kinds + marks)


def _remedy(taken: Sequence[Token], token: Token, choices: Sequence[str]) -> str:
    touching = token.start_pos == taken[-1].end_pos
    if token in tuple("“”„‘’'«»"):
        return 'use straight double quotes: "like this"'
    if token == ";":
        return "remove it: a statement needs nothing at its end"
    if token == "…":
        return "write three full stops: ..."
    if token in ("<", ">") and taken[0] == "constraint":
        return f"write `{token}=`"
    if token[0] in "-/" and touching and taken[-1].type in ("NAME", "NUMBER"):
        if taken[0] in ("slot", "key", "type") and "(" not in taken:
            return 'join the words of a name with `_`; `{ column "..." }` gives a heading as it is'
        return "put the whole value in double quotes"
    if "STRING" in choices and (grammar.is_word(token) or token[0].isalnum()):
        return f'if it is text, put it in double quotes: "{token}"'
    return _form(taken)


def _form(taken: Sequence[Token]) -> str:
    return f"the form is: {FORMS[taken[0]]}"
