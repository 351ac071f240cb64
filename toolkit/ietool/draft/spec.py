"""What `ietool init` does, for programs: infers a whole spec, and writes it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ielang.modules import SUFFIX
from ielang.plan import CorpusSource, Plan, TableSource
from ietool.draft.columns import Column, has_splits, read_columns, slot_name
from ietool.draft.constraints import constraints
from ietool.draft.links import Link, named_link, survey
from ietool.draft.numeric import first_guess
from ietool.draft.outline import Declaration, Outline, Remark
from ietool.draft.queries import learned_link
from ietool.draft.rules import implications, triggers
from ietool.draft.sample import Sample, shuffled, within
from ietool.draft.slots import declare, is_label
from ietool.errors import InputError
from ietool.read.events import read_events
from ietool.read.tables import Table, read_table
from ietool.records import Event
from ietool.retrieve.index import Index
from ietool.retrieve.link import link
from ietool.runtime.atomic import atomic_file
from ietool.runtime.cache import DEFAULT_FOLDER, Cache
from ietool.runtime.progress import Progress, silent
from ietool.supervise.complete import with_keys

TYPING, MINING = 400_000, 1_500_000
"""The characters of text on which types are tried, and from which rules are mined."""


def init(
    name: str | Path,
    events: TableSource,
    corpus: CorpusSource,
    *,
    cache: str | Path = DEFAULT_FOLDER,
    progress: Progress = silent,
) -> Path:
    """Write `NAME.ie`, which must not exist yet, and return its path."""
    path = Path(f"{str(name).removesuffix(SUFFIX)}{SUFFIX}")
    _refuse_existing(path)
    events = replace(events, path=str(Path(events.path or "").resolve()))
    corpus = replace(corpus, paths=tuple(str(Path(each).resolve()) for each in corpus.paths))
    outline = Outline(path.resolve(), slot_name(path.stem), events, corpus)
    table = read_table(events)
    progress("indexing", 0, None)
    with Cache(Path(cache)) as opened, Index.open(opened.folder, corpus) as index:
        progress("indexing", len(index), len(index))
        text = draft(outline, table, index, progress).text()
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_file(path) as scratch:
        scratch.write_bytes(text.encode("utf-8"))
        _refuse_existing(path)
    return path


def draft(outline: Outline, table: Table, index: Index, progress: Progress = silent) -> Outline:
    """Fills in an outline that names only its data."""
    everything = read_columns(table, outline.events)
    found = _link(everything, outline, index)
    left_out = {
        column.header: reason
        for column in everything
        if column.name not in ("id", found.spent, *found.keys) and (reason := column.useless)
    }
    columns = [
        c for c in everything if c.name not in ("id", found.spent) and c.header not in left_out
    ]
    keys = _keys(found, columns, table)
    guesses = [replace(first_guess(column), key=column.name in keys) for column in columns]
    outline = _declaring(replace(outline, link=Remark(found.note, (found.statement,))), guesses)

    wide = _sample(outline, index)
    narrow = Sample(outline, within(wide.cases, characters=TYPING))
    declarations: list[Declaration] = []
    for done, (column, guess) in enumerate(zip(columns, guesses, strict=True)):
        progress("drafting", done, len(columns))
        declaration = declare(column, guess, narrow, splits=has_splits(table))
        if is_label(column, declaration, narrow):
            left_out[column.header] = "it differs in every row, and the text does not state it"
        elif declaration.key and found.statement.startswith("documents by") and keys - {guess.name}:
            declarations.append(replace(declaration, key=False))  # A second key would change ids.
        else:
            declarations.append(declaration)
    outline = _declaring(outline, declarations)

    slots = [declaration for declaration in declarations if not declaration.key]
    remarks = (
        *triggers(wide),
        *constraints(slots, _known(outline.plan()), wide),
        *implications(slots, wide),
        *(Remark(f"`{header}` is left out: {reason}.") for header, reason in left_out.items()),
    )
    progress("drafting", len(columns), len(columns))
    return replace(outline, modules=_modules(declarations), remarks=remarks)


def _link(columns: Sequence[Column], outline: Outline, index: Index) -> Link:
    seen = survey(columns, index, outline.corpus)
    useful = [column for column in columns if column.name != "id" and not column.useless]
    found = named_link(columns, seen, index) or (useful and learned_link(useful, index, seen.days))
    if not found:
        raise InputError(
            "nothing links the table's rows to the documents",
            outline.events.path,
            "give each document a field with its row's id, or give the table a column that lists "
            "each row's documents or holds a name that they mention",
        )
    return found


def _keys(found: Link, columns: Sequence[Column], table: Table) -> set[str]:
    """With no `id` column, ids come from the keys, so there must be enough to tell rows apart."""
    keys = [column for column in columns if column.name in found.keys]

    def told_apart(some: Sequence[Column]) -> int:
        return len(set(zip(*(table.column(c.header) for c in some), strict=True)))

    if table.find("id") is None and not found.statement.startswith("documents by"):
        keys += [column for column in columns if column.serial]
        likeliest = sorted(columns, key=lambda c: (c.shape != "date", c.shape != "name"))
        for column in likeliest if keys else ():
            if column.given and told_apart([*keys, column]) > told_apart(keys):
                keys.append(column)
    return {column.name for column in keys}


def _declaring(outline: Outline, declarations: Sequence[Declaration]) -> Outline:
    if all(declaration.key for declaration in declarations):
        remedy = "add a column of facts that the documents state, with some known values"
        raise InputError("the table has no column to fill", outline.events.path, remedy)
    return replace(outline, declarations=tuple(sorted(declarations, key=lambda d: not d.key)))


def _known(plan: Plan) -> list[Event]:
    """The known rows, as a run with the types declared so far would read them."""
    rows = read_events(plan)
    splits = any(row.split for row in rows)
    known = {row.id: row for row in rows if not splits or row.split in ("train", "dev")}
    return [with_keys(known[name]) for name in shuffled(known)]


def _sample(outline: Outline, index: Index) -> Sample:
    plan = outline.plan()
    cases = within(link(plan, _known(plan), index), characters=MINING)
    if not cases:
        remedy = "check that the corpus is about the table's events"
        raise InputError("no known row has a document", outline.events.path, remedy)
    return Sample(outline, cases)


def _modules(declarations: Sequence[Declaration]) -> tuple[str, ...]:
    wanted = {"place": "std.places", "quantity": "std.units", "ORG": "std.companies"}
    types = [declaration.type for declaration in declarations]
    return "std.numbers", *(m for t, m in wanted.items() if any(x.startswith(t) for x in types))


def _refuse_existing(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise InputError("the file already exists", path, "choose another name, or remove it first")
