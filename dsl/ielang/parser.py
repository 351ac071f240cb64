"""Parses a spec one statement at a time, so that one run finds every syntax error.

A statement needs no terminator. It ends where it is complete and the next word cannot continue it,
or at a line that begins another. No word is reserved, so a slot may be called `model`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from lark import Token
from lark.parsers.lalr_interactive_parser import InteractiveParser

from ielang import grammar, limits, mistakes
from ielang.builder import build
from ielang.diagnostics import Report
from ielang.grammar import END, accepts, is_word
from ielang.mistakes import span_of
from ielang.source import Source
from ielang.syntax import Broken, Node


@dataclass(frozen=True)
class Statement:
    node: Node
    tokens: tuple[Token, ...]
    """As the parser took them: a keyword that serves as a name has the type NAME."""


@dataclass(frozen=True)
class Module:
    source: Source
    statements: tuple[Statement, ...]
    comments: tuple[Token, ...]

    @property
    def nodes(self) -> list[Node]:
        return [statement.node for statement in self.statements]


def parse(source: Source, report: Report) -> Module:
    if len(source.text) > limits.SPEC_BYTES:
        raise report.stop(*mistakes.too_long(source))
    tokens = list(islice(grammar.tokenize(source.text), limits.TOKENS + 1))
    if len(tokens) > limits.TOKENS:
        raise report.stop(*mistakes.too_long(source))
    reader = _Reader(source, [token for token in tokens if token.type != "COMMENT"], report)
    statements = []
    while reader.tokens:
        statements.append(reader.statement())
    return Module(source, tuple(statements), tuple(t for t in tokens if t.type == "COMMENT"))


def _fit(parser: InteractiveParser, token: Token, following: Token | None) -> Token | None:
    """The token as the parser can take it, if it can: a keyword where one fits, else a name."""
    after = following or ""
    surely_name = (token == "any" and after != "(") or (token == "alias" and after == "=")
    kinds = [token.type, "NAME"] if is_word(token) else [token.type]
    for kind in reversed(kinds) if surely_name else kinds:
        if accepts(parser, kind):
            return Token.new_borrow_pos(kind, token.value, token)
    return None


class _Reader:
    def __init__(self, source: Source, tokens: list[Token], report: Report) -> None:
        self.source, self.report = source, report
        self.tokens = tokens[::-1]
        """What is left to read, last first."""

    def statement(self) -> Statement:
        parser, depth, guessed = grammar.begin_statement(), 0, False
        taken: list[Token] = []
        while self.tokens:
            token = self.tokens[-1]
            fitted = _fit(parser, token, self.tokens[-2] if len(self.tokens) > 1 else None)
            if taken and self._begins_another(parser, taken, token, fitted):
                break
            if fitted is None:
                choices = grammar.expected(parser)
                fitted = mistakes.misspelt_keyword(token, choices)
                # After a guess at a keyword, a failure may be the fault of the guess.
                if fitted or not guessed:
                    self.report.add(*mistakes.unexpected(self.source, taken, token, choices))
                if fitted is None:
                    return self._give_up(taken, self._rest(taken))
                guessed = True
            depth += (token == "(") - (token == ")")
            if depth > limits.NESTING:
                self.report.add(*mistakes.too_deep(self.source, token))
                return self._give_up(taken, self._rest(taken))
            parser.feed_token(fitted)
            taken.append(fitted)
            self.tokens.pop()
        if accepts(parser, END):
            tree = parser.feed_token(Token.new_borrow_pos(END, "", taken[-1]))
            return Statement(build(tree, self.source), tuple(taken))
        if not guessed:
            self.report.add(*mistakes.unfinished(self.source, taken, grammar.expected(parser)))
        return self._give_up(taken, [])

    def _begins_another(
        self, parser: InteractiveParser, taken: Sequence[Token], token: Token, fitted: Token | None
    ) -> bool:
        if fitted and fitted.type != "NAME":
            return False
        opener = token.type in grammar.statement_keywords()
        if token.line == taken[-1].end_line:
            return opener and not fitted and accepts(parser, END)
        indented = _indented(token, taken[0])
        if accepts(parser, END):
            return opener or not (fitted and indented)
        return opener and not (fitted and indented)

    def _rest(self, taken: Sequence[Token]) -> list[Token]:
        """Skip to the next line that looks like the start of a statement."""
        skipped = [self.tokens.pop()]
        first = (*taken, *skipped)[0]
        braces = sum((token == "{") - (token == "}") for token in (*taken, *skipped))
        while self.tokens:
            token = self.tokens[-1]
            if token.line != skipped[-1].end_line and is_word(token):
                opener = token.type in grammar.statement_keywords()
                outer = not _indented(token, first)
                if (opener or outer) if braces <= 0 else (opener and outer):
                    break
            braces += (token == "{") - (token == "}")
            skipped.append(self.tokens.pop())
        return skipped

    def _give_up(self, taken: Sequence[Token], skipped: Sequence[Token]) -> Statement:
        tokens = (*taken, *skipped)
        keyword = tokens[0].value if taken else ""
        head = takewhile(lambda token: keyword == "relation" or token not in (":", "="), tokens)
        names = [token.value for token in head if is_word(token)]
        if not taken and (parts := mistakes.run_together(tokens[0])):
            names.append(parts[1])
        span = span_of(self.source, tokens[0]).to(span_of(self.source, tokens[-1]))
        return Statement(Broken(span, keyword, tuple(names)), tokens)


def _indented(token: Token, first: Token) -> bool:
    return (token.column or 0) > (first.column or 0)
