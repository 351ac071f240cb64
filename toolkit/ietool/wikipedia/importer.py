"""Writes the table and the corpus for the articles that have an infobox."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mwparserfromhell.parser import ParserError

from ietool.errors import InputError
from ietool.read.headers import suggest
from ietool.report.sheets import write_csv
from ietool.runtime.atomic import atomic_folder
from ietool.runtime.stored import checksum
from ietool.wikipedia.pages import Page, read_pages
from ietool.wikipedia.wikitext import Article, template_key

TABLE, CORPUS, RECEIPT = "events.csv", "corpus.jsonl", ".import.json"
FORMAT = 1

_OPENING = re.compile(r"\{\{\s*([^{}|<\n]{1,100})")
_RESERVED = ("id", "split")


@dataclass
class Imported:
    """What an import wrote, and what it left out."""

    table: Path
    corpus: Path
    pages: int = 0
    """How many articles were read, with the infobox or without."""
    events: int = 0
    columns: tuple[str, ...] = ()
    unknown_in_cells: Counter[str] = field(default_factory=Counter)
    """The templates that were not understood, with their number of uses."""
    unknown_in_prose: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


def import_wikipedia(
    inputs: Sequence[str | Path], infobox: str | Sequence[str], out: str | Path
) -> Imported:
    """One event an infobox, and one document an article, whose `event` names its events.

    `infobox` is the template's name, with or without the word Infobox, or several such names.
    """
    folder = Path(out)
    names = [infobox] if isinstance(infobox, str) else list(infobox)
    imported = Imported(folder / TABLE, folder / CORPUS)
    _refuse_edited(folder)
    with atomic_folder(folder, owned=(TABLE, CORPUS, RECEIPT)) as draft:
        rows: dict[str, dict[str, str]] = {}
        with (draft / CORPUS).open("w", encoding="utf-8", newline="\n") as corpus:
            pages = read_pages([str(path) for path in inputs])
            for page, boxes, prose in _articles(pages, names, imported):
                ids = [page.title, *(f"{page.title}#{n}" for n in range(2, len(boxes) + 1))]
                rows.update(zip(ids, boxes, strict=True))
                document = {"id": page.title, "title": page.title, "text": prose, "url": page.url}
                event = ids if len(ids) > 1 else page.title
                corpus.write(json.dumps(document | {"event": event}, ensure_ascii=False) + "\n")
        columns = list({column: None for cells in rows.values() for column in cells})
        header = ["id", *(f"infobox_{name}" if name in _RESERVED else name for name in columns)]
        body = ([name, *(rows[name].get(c, "") for c in columns)] for name in sorted(rows))
        write_csv(draft / TABLE, [header, *body])
        (draft / RECEIPT).write_text(json.dumps(_receipt(draft)), encoding="utf-8")
        _refuse_edited(folder)  # A dump takes long enough for someone to edit the last table.
    imported.events, imported.columns = len(rows), tuple(header)
    return imported


def _articles(
    pages: Iterable[Page], names: Sequence[str], imported: Imported
) -> Iterator[tuple[Page, list[dict[str, str]], str]]:
    keys = {key for name in map(template_key, names) for key in (name, f"infobox {name}")}
    others: Counter[str] = Counter()
    titles: set[str] = set()
    for page in pages:
        imported.pages += 1
        # Parsing is slow, and most pages of a dump can be ruled out without it.
        used = set(map(template_key, set(_OPENING.findall(page.wikitext))))
        if keys.isdisjoint(used):
            others.update(key for key in used if key.startswith("infobox"))
            continue
        if page.title in titles:
            imported.notes.append(f"{page.place}: left out, as a page of that title came before")
            continue
        try:
            article = Article(page.wikitext)
            boxes, prose = article.infoboxes(keys), article.prose()
        except ParserError, RecursionError:
            imported.notes.append(f"{page.place}: left out, as its markup is nested too deeply")
            continue
        if not boxes:
            imported.notes.append(f"{page.place}: left out, as its infobox is unclosed or disabled")
            continue
        titles.add(page.title)
        for (name, in_cell), uses in article.unknown.items():
            (imported.unknown_in_cells if in_cell else imported.unknown_in_prose)[name] += uses
        yield page, boxes, prose
    if not titles:
        seen = [key.removeprefix("infobox ") for key, _ in others.most_common()]
        wanted = template_key(names[0]).removeprefix("infobox ")
        remedy = suggest(wanted, seen, "infoboxes") if seen else "check the files"
        raise InputError(
            f"none of the {imported.pages:,} articles has the infobox `{names[0]}`",
            remedy=imported.notes[0] if imported.notes else remedy,
        )


def _receipt(folder: Path) -> dict[str, object]:
    written = (name for name in (TABLE, CORPUS) if (folder / name).exists())
    return {"format": FORMAT, **{name: checksum(folder / name) for name in written}}


def _refuse_edited(folder: Path) -> None:
    try:
        written = dict(json.loads((folder / RECEIPT).read_text(encoding="utf-8")))
    except OSError, ValueError, TypeError:
        written = {}
    for name, digest in _receipt(folder).items():
        if name != "format" and written.get(name) != digest:
            problem = "this file was edited or not written by an import, and would be overwritten"
            raise InputError(problem, folder / name, "move it, or choose another folder with --out")
