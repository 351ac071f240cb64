"""Follows `use` and `extend` to the files that they name."""

import os
from functools import cache
from pathlib import Path

from ielang import limits, syntax
from ielang.diagnostics import Code, Report, suggest
from ielang.files import is_text, read_source, similar_file
from ielang.merge import merge
from ielang.parser import parse
from ielang.source import Source
from ielang.spec import Spec
from ielang.syntax import Atom

SUFFIX = ".ie"


def library_names(library: Path) -> dict[str, Path]:
    """The specs of a library by the names that `use` knows them by, such as `std.numbers`."""
    paths = [*sorted(library.glob(f"*{SUFFIX}")), *sorted(library.glob(f"std/*{SUFFIX}"))]
    return {".".join(path.relative_to(library).with_suffix("").parts): path for path in paths}


class Loader:
    def __init__(self, library: Path, report: Report) -> None:
        self.library, self.report = library, report
        self._names_in = cache(library_names)
        self._loaded: dict[str, Spec | None] = {}
        self._open: dict[str, Source] = {}
        """The chain of files that leads to the one being read."""

    def load(self, source: Source) -> Spec:
        if not is_text(source, self.report):
            return Spec(source, incomplete=True)
        nodes = parse(source, self.report).nodes
        self._open[os.path.realpath(source.path)] = source
        imports = (node for node in nodes if isinstance(node, syntax.Import))
        found = {name: self._follow(name) for node in imports for name in node.modules}
        self._open.popitem()
        return merge(source, nodes, found, self.report)

    def _follow(self, name: Atom) -> Spec | None:
        if not (path := self._find(name)):
            return None
        identity = os.path.realpath(path)
        if identity in self._open:
            chain = list(self._open.values())[list(self._open).index(identity) :]
            cycle = " -> ".join(source.path.name for source in (*chain, chain[0]))
            remedy = "move what they share into a module of its own"
            self.report.add(Code.CYCLE, name.span, f"these specs form a cycle: {cycle}", remedy)
            return None
        if len(self._open) >= limits.NESTING:
            message = f"`use` and `extend` are nested more than {limits.NESTING} deep"
            raise self.report.stop(name.span, message, "merge some of the files")
        if identity not in self._loaded:
            source = read_source(path, self.report)
            self._loaded[identity] = self.load(source) if source else None
        return self._loaded[identity]

    def _find(self, name: Atom) -> Path | None:
        if name.kind == "string":
            if os.path.isfile(name.path):  # noqa: PTH113
                return name.path
            remedy = similar_file(name.path)
        else:
            here = name.span.source.path.absolute()
            # A spec may extend the bundled domain whose name it shares.
            siblings = {n: p for n, p in self._names_in(here.parent).items() if p != here}
            offered = self._names_in(self.library) | siblings
            if name.text in offered:
                return offered[name.text]
            if name.text == here.stem:
                return here
            remedy = suggest(name.text, offered)
            if name.text.endswith(SUFFIX):
                remedy = f'put a file name in double quotes: "{name.text}"'
        self.report.add(Code.UNKNOWN_MODULE, name.span, f"cannot find `{name.text}`", remedy)
        return None
