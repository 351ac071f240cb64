"""The `money` type: "$1.5 million", "70 mln dlrs", "€3bn". Currencies are never converted."""

from __future__ import annotations

from ietool.text.sentences import Gap
from ietool.text.tokens import Tokens
from ietool.text.words import folded_words
from ietool.values.numbers import (
    Number,
    find_numbers,
    plain_number,
    qualifier,
    tokens_of,
    without_repeats,
)
from ietool.values.protocol import Candidate, Setting, Value, ValueType

_NAMES = {
    "USD": "$,US$,U.S.$,dollars,dollar,dlrs,dlr,US dollars,U.S. dollars,U.S. dlrs",
    "EUR": "€,euros,euro",
    "GBP": "£,pounds,stg,pounds sterling",
    "JPY": "¥,JP¥,yen",
    "CNY": "CN¥,RMB,yuan",
    "INR": "₹,Rs,Rs.,rupees",
    "PHP": "₱",
    "KRW": "₩,won",
    "CHF": "Swiss francs",
    "CAD": "C$,CA$,Canadian dollars,Canadian dlrs",
    "AUD": "A$,AU$,Australian dollars,Australian dlrs",
    "NZD": "NZ$",
    "HKD": "HK$",
    "TWD": "NT$",
    "MXN": "MX$,Mex$",
}
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9}


class Money(ValueType):
    labels = frozenset({"MONEY"})

    def __init__(self, setting: Setting, *, currency: str = "USD") -> None:
        self.currency = currency.upper()
        self.codes = {
            folded_words(name): code
            for code, names in {self.currency: self.currency, **_NAMES}.items()
            for name in (code, *names.split(","))
        }
        for pair in setting.slot.alias_pairs:
            for name, other in (pair, pair[::-1]):
                if code := self.codes.get(folded_words(other)):
                    self.codes.setdefault(folded_words(name), code)

    def read(self, text: str) -> Value | None:
        tokens = tokens_of(text)
        if found := self.propose(tokens):
            return found[0].value
        bare = [n for n in find_numbers(tokens) if not tokens.folded[n.end]]
        return _money(bare[0].amount, self.currency) if bare else None

    def propose(self, tokens: Tokens) -> list[Candidate]:
        amounts = (self._amount(tokens, number) for number in tokens.once(find_numbers))
        return without_repeats(tokens, filter(None, amounts), self.currency)

    def _amount(self, tokens: Tokens, number: Number) -> Candidate | None:
        words, (start, end, amount, _, _, bound) = tokens.folded, number
        if words[end] in _SHORT_SCALES and tokens.gap[end] == Gap.NONE:
            amount, end = amount * _SHORT_SCALES[words[end]], end + 1
        for length in (2, 1):
            if code := self._sign(tokens, start - length, start):
                start -= length
                break
            name = tuple(words[end : end + length])
            if name in self.codes and len(name[-1]) > 1 and tokens.joined(start, end + length):
                code, end = self.codes[name], end + length
                break
        else:
            leads = words[end + 1][:1].isdecimal() and tokens.joined(end, end + 2)
            if words[end] in ("€", "£") and not leads:
                code, end = self.codes[words[end],], end + 1
            elif not (bound == "up to" and (code := self._sign(tokens, start - 3, start - 2))):
                return None  # Only the end of a range, as in "$5-10", shares a sign.
        if not tokens.joined(start, end):
            return None
        bound = bound or qualifier(tokens, start, end)
        return Candidate(start, end, _money(amount, code), code, bound)

    def _sign(self, tokens: Tokens, start: int, end: int) -> str | None:
        """The currency that these tokens give to a number after them. "A $5" is not "A$5"."""
        sign = tuple(tokens.folded[start:end])
        if not (code := self.codes.get(sign)) or not tokens.joined(start, end + 1):
            return None
        if sign[0] == "a" and tokens.gap[start + 1] != Gap.NONE:
            return None
        return code if len(sign[-1]) <= 2 or sign[-1].upper() == code else None


def _money(amount: float, code: str) -> Value:
    printed = f"{plain_number(round(amount, 2))} {code}"
    return Value(printed, printed, amount)
