"""Writes distant labels for other tools. Offsets slice a document's title or text as read."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from ietool.errors import InputError
from ietool.runtime.atomic import atomic_file, atomic_folder
from ietool.supervise.labels import NIL, Labels, label_names

FORMAT_VERSION = 1
type Format = Literal["jsonl", "brat", "conll", "docbin"]


class Span(NamedTuple):
    start: int
    end: int
    label: str


@dataclass
class Text:
    """A title or a text, labelled for one event."""

    event: str
    document: str
    part: str
    text: str
    spans: list[Span] = field(default_factory=list)
    sentences: list[list[tuple[int, int]]] = field(default_factory=list)
    """The offsets of the tokens that were read."""

    def positives(self) -> list[Span]:
        """The spans that are not NIL, and of two that overlap, the first and longer."""
        kept: list[Span] = []
        for span in sorted(self.spans, key=lambda span: (span.start, -span.end)):
            if span.label != "NIL" and (not kept or span.start >= kept[-1].end):
                kept.append(span)
        return kept


def export(labels: Labels, form: Format, out: Path) -> int:
    """`out` is a folder for brat, and otherwise a file. Returns the number of texts."""
    texts = _texts(labels)
    if form == "brat":
        if out.exists() and (out.is_file() or any(out.iterdir())):
            raise InputError("it is not an empty folder", str(out), "choose a new folder")
        with atomic_folder(out) as folder:
            _write_brat(texts, folder)
        return len(texts)
    with atomic_file(out) as path:
        if form == "docbin":
            _write_docbin(texts, path)
        else:
            _write(path, "".join(map(_json_line if form == "jsonl" else _conll, texts)))
    return len(texts)


def _texts(labels: Labels) -> list[Text]:
    mentions, tokens = labels.spans, labels.spans.tokens
    names, texts = label_names(mentions.schema), dict[tuple[int, int, str], Text]()
    wanted = set(tokens.document_bounds[0][mentions.start[labels.label != NIL]].tolist())

    def text_at(token: int) -> Text:
        passage = tokens.passages[tokens.passage[token]]
        event, document = tokens.cases[passage.case].event, passage.document
        new = Text(event.id, document.id, passage.field, getattr(document, passage.field))
        return texts.setdefault((passage.case, passage.excerpt, passage.field), new)

    sentences = np.unique(tokens.sentence[tokens.word != 0]).tolist()
    for first, end in map(tokens.sentence_span, sentences):
        if tokens.document_bounds[0][first] in wanted:
            text_at(first).sentences.append([tokens.offsets(t, t + 1) for t in range(first, end)])
    for row in np.flatnonzero(labels.relevant).tolist():
        first, end = int(mentions.start[row]), int(mentions.end[row])
        text_at(first).spans.append(Span(*tokens.offsets(first, end), names[labels.label[row]]))
    return sorted(texts.values(), key=lambda text: (text.event, text.document))


def _json_line(text: Text) -> str:
    spans = [{**span._asdict(), "text": text.text[span.start : span.end]} for span in text.spans]
    place = {"event": text.event, "document": text.document, "field": text.part}
    return json.dumps({"format": FORMAT_VERSION, **place, "spans": spans}) + "\n"


def _conll(text: Text) -> str:
    spans, lines = text.positives(), ["-DOCSTART-\tO", ""]
    for sentence in text.sentences:
        for start, end in sentence:
            span = next((s for s in spans if s.start <= start < s.end), None)
            tag = f"{'B' if start == span.start else 'I'}-{span.label}" if span else "O"
            lines.append(f"{text.text[start:end]}\t{tag}")
        lines.append("")
    return "\n".join(lines) + "\n"


def _write_brat(texts: list[Text], folder: Path) -> None:
    names = sorted({span.label for text in texts for span in text.positives()})
    sections = ["[entities]", *names, "[relations]", "[events]", "[attributes]", ""]
    _write(folder / "annotation.conf", "\n".join(sections))
    for number, text in enumerate(texts, 1):
        name = re.sub(r"[^\w-]+", "_", f"{number}-{text.event}-{text.document}", flags=re.ASCII)
        _write(folder / f"{name[:120]}-{text.part}.txt", text.text)
        _write(folder / f"{name[:120]}-{text.part}.ann", "".join(_brat_lines(text)))


def _brat_lines(text: Text) -> Iterator[str]:
    """A span that crosses a line break is written as fragments."""
    for number, span in enumerate(text.positives(), 1):
        parts = list(re.compile(r"[^\r\n\t]+").finditer(text.text, span.start, span.end))
        offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
        yield f"T{number}\t{span.label} {offsets}\t{' '.join(part[0] for part in parts)}\n"


def _write_docbin(texts: list[Text], path: Path) -> None:
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    vocab, docs = Vocab(), DocBin(store_user_data=True)
    for text in texts:
        edges = {edge for sentence in text.sentences for token in sentence for edge in token}
        cuts = sorted({0, len(text.text), *edges})
        words: list[str] = []
        spaces: list[bool] = []
        for piece in (text.text[start:end] for start, end in pairwise(cuts)):
            if piece == " " and words:
                spaces[-1] = True
            else:
                words.append(piece.encode("utf-8", "replace").decode())
                spaces.append(False)
        doc = Doc(vocab, words, spaces)
        doc.set_ents([found for span in text.positives() if (found := doc.char_span(*span))])
        doc.user_data.update(event=text.event, document=text.document, field=text.part)
        docs.add(doc)
    docs.to_disk(path)


def _write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", errors="replace", newline="")
