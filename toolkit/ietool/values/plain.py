"""The `number` type: a figure with no unit, whole or not, such as a rating or a ratio."""

from collections.abc import Iterator

from ietool.text.tokens import Tokens
from ietool.values.numbers import find_numbers, plain_number, qualifier, signed, tokens_of
from ietool.values.protocol import Candidate, Setting, Value, ValueType


class Plain(ValueType):
    labels = frozenset({"CARDINAL", "QUANTITY", "PERCENT"})

    def __init__(self, setting: Setting, *, within: float = 0.0) -> None:
        self.within = within

    def read(self, text: str) -> Value | None:
        return next((found.value for found in self.propose(tokens_of(text))), None)

    def heeds(self, alias: str) -> bool:
        return False

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        for number in tokens.once(find_numbers):
            start, end, amount, spelled, step, bound = signed(tokens, number)
            printed = plain_number(amount)
            kind = "spelled" if spelled else "decimal" if step < 1 else "digits"
            value = Value(printed, printed, amount, self.within)
            yield Candidate(start, end, value, kind, bound or qualifier(tokens, start, end))
