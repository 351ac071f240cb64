"""Checks a spec against the data that it names: the files are there, and so are the columns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ielang.diagnostics import Code, either, nearest
from ielang.files import exists, similar_file
from ielang.plan import Plan, TableSource
from ielang.scope import Scope
from ielang.slots import heading
from ielang.syntax import Atom


class UnreadableTable(Exception):
    """Its arguments are the problem and the remedy."""


@dataclass(frozen=True)
class Tables:
    """The toolkit's way of reading a table, so that compiling and running agree."""

    read_header: Callable[[TableSource, Sequence[str]], Sequence[str]]
    """Takes the columns to expect. May raise `UnreadableTable`."""
    column_key: Callable[[str], str]
    """Equal for two spellings of one heading."""


def check_data(plan: Plan, scope: Scope, tables: Tables) -> None:
    """Missing data is only a warning: the command line can name other data."""
    spec = scope.spec
    named = {kind: data.paths for kind, data in spec.data.items() if kind != "corrections"}
    links = (c.options["link"].values[0] for c in spec.columns.values() if "link" in c.options)
    named["entities"] = tuple(link for link in links if link.kind == "string")
    named["component"] = tuple(component.folder for component in spec.components.values())
    for kind, paths in named.items():
        for path in paths:
            if exists(path.path):
                if kind == "events" and path.text.strip():
                    _check_header(path, plan, scope, tables)
            elif not (kind == "corpus" and re.search(r"[*?\[]", path.text)):
                message = f"cannot find `{path.path.name}`, which a run will need"
                scope.report.add(Code.MISSING_DATA, path.span, message, similar_file(path.path))


def _check_header(table: Atom, plan: Plan, scope: Scope, tables: Tables) -> None:
    spec, key = scope.spec, tables.column_key
    wanted = [heading(each) for each in spec.columns.values() if "internal" not in each.options]
    listed = spec.documents.field if spec.documents and spec.documents.mode == "listed" else None
    wanted += [listed] if listed else []
    try:
        header = tables.read_header(plan.events, [each.text for each in wanted])
    except UnreadableTable as error:
        scope.report.add(Code.BAD_FILE, table.span, *error.args)
        return
    present, claimed = set(map(key, header)), {key(each.text) for each in wanted}
    spare = [name for name in header if name.strip() and key(name) not in claimed]
    for name in wanted:
        if key(name.text) not in present:
            message = f"{table.path.name} has no column `{name.text}`"
            remedy = _remedy(name, spare, has_options=name is not listed)
            scope.report.add(Code.MISSING_COLUMN, name.span, message, remedy)


def _remedy(name: Atom, spare: Sequence[str], *, has_options: bool) -> str:
    how = name.kind == "name" and has_options
    if close := nearest(name.text, spare):
        return f"did you mean `{close}`?" + f' Write {{ column "{close}" }}' * how
    if not spare:
        return "add the column to the table, even if it is empty"
    others = either(f"`{column}`" for column in spare)
    return f"add it to the table, or name {others}" + ' with { column "..." }' * how
