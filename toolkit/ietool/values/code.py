"""The `code` type: an identifier with a digit in it, such as 967, N739PA or CVE-2021-44228."""

import re
from collections.abc import Iterator

from ietool.read.numbers import ungrouped
from ietool.text.tokens import Tokens
from ietool.text.words import name_key
from ietool.values.entity import Name
from ietool.values.names import named
from ietool.values.pattern import token_spans
from ietool.values.protocol import Candidate, Value

_JOINER = "‐‑‒–−/-"
_CODE = re.compile(
    rf"(?<![\w.,-])(?=[A-Z{_JOINER}]{{0,12}}\d)[A-Z\d]++(?:[{_JOINER}][A-Z\d]++)*+(?!\w|[.,]\d)"
)


class Code(Name):
    labels = frozenset({"CARDINAL", "PRODUCT"})

    def read(self, text: str) -> Value | None:
        value, digits = super().read(text), ungrouped(text)
        return value._replace(key=name_key(digits)) if value and digits != text else value

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        found = (match.span() for match in _CODE.finditer(tokens.text))
        return named(tokens, token_spans(tokens, found, "code"))
