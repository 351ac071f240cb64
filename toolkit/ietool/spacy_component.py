"""A saved model as a spaCy pipeline component, registered as `ietool`."""

from collections.abc import Iterable, Iterator
from itertools import batched

import msgspec
from spacy.language import Language
from spacy.tokens import Doc

from ietool.records import Case, Document, Event, Excerpt
from ietool.results import FilledEvent

KEY = "ietool"


class EventFiller:
    def __init__(self, model: str) -> None:
        # spaCy imports this module whenever it builds a pipeline, so the rest waits till now.
        from ietool.extractor import Extractor

        self.extractor = Extractor.load(model)
        Doc.set_extension("event", getter=_event, force=True)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in batched(docs, batch_size, strict=False):
            excerpts = (Excerpt(Document("doc", doc.text)) for doc in batch)
            cases = [Case(Event("event"), (excerpt,), discovered=True) for excerpt in excerpts]
            for doc, event in zip(batch, self.extractor.fill(cases), strict=True):
                # Kept as plain data, so that `DocBin` and `n_process` can carry it.
                doc.user_data[KEY] = msgspec.to_builtins(event)
                spans = (
                    doc.char_span(found.start, found.end, slot, alignment_mode="expand")
                    for slot, answers in event.slots.items()
                    for answer in answers
                    for found in answer.evidence
                )
                doc.spans[KEY] = [span for span in spans if span is not None]
                yield doc


@Language.factory(KEY)
def event_filler(nlp: Language, name: str, model: str) -> EventFiller:
    return EventFiller(model)


def _event(doc: Doc) -> FilledEvent | None:
    return msgspec.convert(doc.user_data[KEY], FilledEvent) if KEY in doc.user_data else None
