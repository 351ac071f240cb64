"""spaCy's parses of records, and the tokens that a span covers."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ietool.components.standoff import Record, Span
from ietool.runtime.progress import Progress, silent
from ietool.text import spacy_model

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.tokens import Span as Stretch

_PIECE = 20_000
"""Longer texts are parsed in pieces, which bounds the parser's memory."""


def parse(records: Iterable[Record], *, progress: Progress = silent) -> list[Doc]:
    """One Doc a record, whose `text` is the record's."""
    from spacy.tokens import Doc

    pieces = [list(_pieces(record.text)) for record in records]
    parsed = spacy_model.load().pipe((piece for each in pieces for piece in each), batch_size=32)
    docs = []
    for each in pieces:
        parts = [next(parsed) for _ in each]
        doc = Doc.from_docs(parts, ensure_whitespace=False) if len(parts) > 1 else parts[0]
        doc.tensor = doc.tensor.astype("float16")  # It is most of a Doc's size.
        docs.append(doc)
        progress("Parsing", len(docs), len(pieces))
    return docs


def tokens_of(doc: Doc, span: Span) -> Stretch:
    """The tokens that the span touches: at least one, even if it holds only a space."""
    found = doc.char_span(span.start, span.end, alignment_mode="expand")
    if found is not None and len(found):
        return found
    nearest = max(token.i for token in doc if token.idx <= span.start)
    return doc[nearest : nearest + 1]


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > _PIECE:
        cuts = (text.rfind(mark, start + 1, start + _PIECE) for mark in ("\n", ". ", " "))
        end = next((cut + 1 for cut in cuts if cut > 0), start + _PIECE)
        end += text.startswith(" ", end)
        yield text[start:end]
        start = end
    yield text[start:]
