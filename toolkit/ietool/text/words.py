"""Splits text into words, and folds them so that spellings of one name compare equal."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

import murmurhash

from ietool.text.english import ARTICLES, NAME_SUFFIXES

REMEMBERED = 1 << 17
"""How many words each memo keeps, so that memory levels off on an endless corpus."""

SIGNS = {"+": "plus", "-": "minus", "#": "sharp"}
"""At the end of a name they count: `BBB+` is not `BBB`, nor is `C#` `C`."""

JOINER = "\u2060"
"""It takes up a place in a text, but parts no word and is never printed."""

_INVISIBLE = "\u00ad\u200b-\u200f\u2060\ufeff"
_LETTER = rf"[\w\u0300-\u036f{_INVISIBLE}]"

# This reads five times as fast as spaCy's tokenizer, which would use a third of our time budget.
TOKEN = re.compile(
    rf"""(
        (?:[A-Za-z]\.){{2,}}                                # U.S.
      | [^\W\d_]{_LETTER}* (?:['’](?![sS]\b)[^\W\d_]+)*     # O'Hare, A320
        (?<![{_INVISIBLE}])
      | \d+ (?:[.,]\d+ | [\u00a0\u202f\u2009]\d{{3}}\b)*    # 1,200.5
      | ['’][sS]\b
      | [^\s{_INVISIBLE}]
    )""",
    re.VERBOSE,
)

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("‐‑‒–—―−", "-"),
        **dict.fromkeys("‘’‚′`", "'"),
        **dict.fromkeys("“”„«»", '"'),
        **{"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"},
    }
)
_MARKS = re.compile(f"[\u0300-\u036f{_INVISIBLE}]")
_PIECE = re.compile(r"[^\W\d_]+|\d+")
_REMARK = re.compile(r"(?<=\S)(?: \([^()]*\)| ?\[\w{1,3}\]){1,4}$")
_READ_AS = {
    **{"'s": "", "saint": "st", "&": "and"},
    **dict.fromkeys("✓✔☑✅", "yes"),
    **dict.fromkeys("✗✘☐❌", "no"),
}


def symbol(text: str) -> int:
    """A 32-bit id for a string, the same in every process. Zero is kept to mean "nothing"."""
    return murmurhash.hash(text.encode("utf-8", "replace")) & 0xFFFFFFFF or 1


def fold(word: str) -> str:
    """Without case or accents, and with one kind of dash and quote."""
    if word.isascii():
        return word.lower()
    return _MARKS.sub("", unicodedata.normalize("NFKD", word.casefold().translate(_PLAIN)))


def folded_words(text: str) -> tuple[str, ...]:
    return tuple(map(fold, TOKEN.findall(text)))


def name_key(text: str) -> str:
    """What identifies a name: `The DC-3`, `DC3` and `dc–3.` share one key."""
    return key_of_words(folded_words(text))


def key_of_words(words: Sequence[str]) -> str:
    leads = len(words) > 1 and words[0] in ARTICLES and words[1][:1].isalpha()
    key = " ".join(filter(None, map(_pieces, words[leads:])))
    if key and words[-1] in SIGNS:
        closing = [SIGNS[word] for word in takewhile(SIGNS.__contains__, reversed(words))]
        return " ".join([key, *reversed(closing)])
    return key


@lru_cache(REMEMBERED)
def _pieces(word: str) -> str:
    return _READ_AS.get(word, " ".join(_PIECE.findall(re.sub("[.']", "", word))))


def without_remark(cell: str) -> str:
    """`Ann Lee (34)` and `Ann Lee[2]` are `Ann Lee`."""
    return _REMARK.sub("", cell)


def given_name_first(name: str) -> str:
    """A table's `Lee, Ann` is a text's `Ann Lee`."""
    surname, _, given = name.partition(", ")
    return f"{given} {surname}" if given and name_key(given) not in NAME_SUFFIXES else name


def tidy(text: str) -> str:
    """As printed: on one line, with plain spaces and hyphens."""
    if not text.isascii():
        text = re.sub("[‐‑‒–−]", "-", re.sub(f"[{_INVISIBLE}]", "", text))
    return " ".join(text.split())
