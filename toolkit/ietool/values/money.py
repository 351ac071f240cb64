"""The `money` type: "$1.5 million", "70 mln dlrs", "€3bn". Currencies are never converted."""

import re
import string
from collections.abc import Iterator

from ietool.text.english import CURRENCY_SIGNS, SCALES
from ietool.text.sentences import Gap
from ietool.text.tokens import Tokens
from ietool.text.words import folded_words
from ietool.values.numbers import (
    Number,
    bare_amount,
    find_numbers,
    plain_number,
    qualifier,
    scaled,
    short_scale,
    tokens_of,
    without_repeats,
)
from ietool.values.protocol import Candidate, Setting, Value, ValueType

_NAMES = {
    "USD": "$,US$,U.S.$,U$,dollars,dollar,dlrs,dlr,US dollars,U.S. dollars,U.S. dlrs",
    "EUR": "€,euros,euro",
    "GBP": "£,pounds,stg,pounds sterling",
    "JPY": "¥,JP¥,yen",
    "CNY": "CN¥,RMB,yuan",
    "INR": "₹,Rs,Rs.,rupees",
    "PHP": "₱",
    "KRW": "₩,won",
    "CHF": "Swiss francs",
    "CAD": "C$,CA$,CAN$,CDN$,Canadian dollars,Canadian dlrs",
    "AUD": "A$,AU$,AUS$,Australian dollars,Australian dlrs",
    "NZD": "NZ$,New Zealand dollars",
    "HKD": "HK$,Hong Kong dollars",
    "SGD": "S$,Singapore dollars",
    "TWD": "NT$",
    "MXN": "MX$,Mex$",
    **{"BRL": "R$,reais", "BZD": "BZ$", "FJD": "F$,FJ$", "JMD": "J$", "XCD": "EC$"},
}
_SHARED = ("$", "¥")
"""Signs of several currencies. A name after the amount says which."""
_PRICE_YEAR = re.compile(r"(19|20)\d\d")


class Money(ValueType):
    labels = frozenset({"MONEY"})

    def __init__(self, setting: Setting, *, currency: str = "USD") -> None:
        self.currency = currency.upper()
        self.codes = {
            folded_words(name): code
            for code, names in {self.currency: self.currency, **_NAMES}.items()
            for name in (code, f"{code}$", *names.split(","))
        }
        for pair in setting.slot.alias_pairs:
            for name, other in (pair, pair[::-1]):
                if code := self.codes.get(folded_words(other)):
                    self.codes.setdefault(folded_words(name), code)
        self.marks = {name[0] if name[-1] == "." else name[-1] for name in self.codes if name}

    def read(self, text: str) -> Value | None:
        tokens = tokens_of(text)
        if found := self.propose(tokens):
            return found[0].value
        amount = bare_amount(tokens) if CURRENCY_SIGNS.isdisjoint(text) else None
        return None if amount is None else _money(amount, self.currency)

    def heeds(self, alias: str) -> bool:
        return folded_words(alias) in self.codes

    def propose(self, tokens: Tokens) -> list[Candidate]:
        return without_repeats(tokens, self._amounts(tokens), self.currency)

    def _amounts(self, tokens: Tokens) -> Iterator[Candidate]:
        """Most numbers are near no sign or name of a currency, and are passed over unread."""
        present = {w for w in tokens.folded_words if w.rstrip(string.digits) in self.marks}
        reach, marks = 0, tokens.among(present).cumsum().data
        for number in tokens.once(find_numbers):
            near = marks[number.end + 3] > marks[number.start - 5]
            if near and number.start >= reach and (found := self._amount(tokens, number)):
                reach = found.end
                yield found

    def _amount(self, tokens: Tokens, number: Number) -> Candidate | None:
        words, (first, end, amount, _, _, bound) = tokens.folded, number
        start, code = self._sign_before(tokens, first)
        glued = tokens.gap[end] == Gap.NONE
        if (scale := short_scale(tokens, end)) and (glued or (code and words[end + 1] != "-")):
            amount, end = scaled(amount, scale), end + 1
        elif bound == "at least" and words[end - 1] not in SCALES:  # As in "$5-10m".
            amount *= short_scale(tokens, end + 2 + (words[end + 1] in CURRENCY_SIGNS)) or 1
        stop, named = self._name_after(tokens, end, large=amount >= 1e5)
        if named and not (code and words[end] == "won"):  # As in "$500 won at cards".
            shared = first - start == 1 and words[start] in _SHARED
            code, end = code if code and not shared else named, stop
        elif not code and bound == "up to":  # The end of a range shares a sign, as in "$5-10".
            code = self._sign_before(tokens, first - 2)[1]
        if not code or not tokens.joined(start, end):
            return None
        bound = bound or qualifier(tokens, start, end)
        return Candidate(start, end, _money(amount, code), code, bound)

    def _sign_before(self, tokens: Tokens, number: int) -> tuple[int, str | None]:
        """Where a sign starts, and its currency. "A $5" is not "A$5", nor is "TT$5" a plain $5."""
        if code := self.codes.get((tokens.folded[number].rstrip(string.digits),)):
            return number, code  # As in "PHP4.4 million".
        for start in (number - 2, number - 1):
            if not tokens.joined(start, number + 1):
                continue
            sign, word = tuple(tokens.folded[start:number]), tokens.spell(start, start + 1)
            apart = len(sign) == 2 and tokens.gap[start + 1] != Gap.NONE
            if apart and not (len(word) > 1 and word.isupper()):
                continue
            if (code := self.codes.get(sign)) and (len(sign[-1]) <= 2 or sign[-1].upper() == code):
                return start, code
            if sign[1:] == ("$",) and not apart and word.isupper():
                break
        return number, None

    def _name_after(self, tokens: Tokens, at: int, *, large: bool) -> tuple[int, str | None]:
        """Where a name stops, and its currency."""
        if large and (note := self._note_after(tokens, at)):
            return note
        words = tokens.folded
        for stop in (at + 3, at + 2, at + 1):
            name = tuple(words[at:stop])
            if name in self.codes and tokens.joined(at - 1, stop):
                leads = words[stop][:1].isdecimal() and tokens.joined(at, stop + 1)
                if len(name[-1]) > 1 or (name[-1] in CURRENCY_SIGNS and not leads):
                    small = words[stop] in ("cent", "cents") and tokens.joined(at, stop + 1)
                    return stop, None if small else self.codes[name]
        return at, None

    def _note_after(self, tokens: Tokens, at: int) -> tuple[int, str] | None:
        """The same for a name after a year or in brackets: "2005 USD", "(2008, F$)", "(CAD)"."""
        words = tokens.folded
        first = at + (bracketed := words[at] == "(")
        if dated := _PRICE_YEAR.fullmatch(words[first]):
            first += 1 + (bracketed and words[first + 1] == ",")
        for stop in (first + 2, first + 1) if bracketed or dated else ():
            code, closed = (
                self.codes.get(tuple(words[first:stop])),
                bracketed and words[stop] == ")",
            )
            if code and (dated or closed) and tokens.joined(at - 1, stop + closed):
                return stop + closed, code
        return None


def _money(amount: float, code: str) -> Value:
    printed = f"{plain_number(round(amount, 2))} {code}"
    return Value(printed, printed, amount)
