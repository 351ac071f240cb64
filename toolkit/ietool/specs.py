"""Finds specs and compiles them, with the bundled domains and the installed plugins on offer."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from ielang.compiler import Compilation, Environment, compile_spec
from ielang.data import Tables, UnreadableTable
from ielang.diagnostics import Diagnostic, LimitReached, Report, suggest
from ielang.files import read_source
from ielang.formatter import format_source
from ielang.modules import SUFFIX, library_names
from ielang.plan import Plan, TableSource
from ielang.render import render
from ielang.source import Source
from ietool import plugins
from ietool.errors import InputError

LIBRARY = Path(str(files("ietool.domains")))
PLANS = Path(".ietool/plans")


class SpecError(InputError):
    """Every error in a spec. As an `InputError`, it stands for the first."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        first = diagnostics[0]
        super().__init__(first.message, first.span, first.remedy)
        self.diagnostics = tuple(diagnostics)
        self.args = (self.diagnostics,)

    def __str__(self) -> str:
        count = len(self.diagnostics)
        return f"the spec has {count} error{'s' * (count > 1)}\n\n{render(self.diagnostics)}"


def load_plan(
    spec: str | Path,
    *,
    events: Path | None = None,
    corpus: Sequence[Path] = (),
    model: str | None = None,
) -> Plan:
    """The plan of a spec file or a bundled domain, with the command line's overrides."""
    path = locate(spec)
    plan = _plan_of(compile_spec(path, environment(), model=model), path)
    if events is not None:
        plan = replace(plan, events=replace(plan.events, path=_absolute(events)))
    if corpus:
        plan = replace(plan, corpus=replace(plan.corpus, paths=tuple(map(_absolute, corpus))))
    return plan


def compile_text(text: str, path: str | Path = "spec.ie") -> Plan:
    """The plan of a spec's text, as if it were saved at `path`."""
    return _plan_of(compile_spec(Source.of(text, _absolute(path)), environment()), Path(path))


def check_spec(spec: str | Path) -> Compilation:
    """Compile a spec and check it against its data. Errors are returned, not raised."""
    return compile_spec(locate(spec), environment(check_data=True))


def compile_specs(specs: Sequence[str | Path]) -> Iterator[tuple[Compilation, Path | None]]:
    """Check each spec, and write its plan, if it has one, to the path that comes with it."""
    for path in [locate(spec) for spec in specs]:
        compilation, target = check_spec(path), PLANS / f"{path.stem}.json"
        if compilation.plan:
            _write(target, compilation.plan.to_json())
        yield compilation, target if compilation.plan else None


def format_spec(spec: str | Path, *, write: bool = True) -> bool:
    """Whether formatting changes a spec. It keeps its byte order mark and its line endings."""
    path, report = locate(spec), Report()
    with suppress(LimitReached):
        source = read_source(path, report)
    if report.diagnostics or not source:
        raise SpecError(report.diagnostics)
    if not isinstance(formatted := format_source(source), str):
        raise SpecError(formatted)
    if write and formatted != source.text:
        saved = path.read_bytes().decode("utf-8")
        newline = "\r\n" if "\r\n" in saved else "\n"
        mark = "\ufeff" * saved.startswith("\ufeff")
        _write(path, mark + formatted.replace("\n", newline))
    return formatted != source.text


def find_specs() -> list[Path]:
    """Every spec in `./domains`, or else in `.`, but for modules that are only there to be used."""
    for folder in (Path("domains"), Path()):
        paths = sorted(path for path in folder.glob(f"[!.]*{SUFFIX}") if path.is_file())
        if specs := [path for path in paths if not _is_sound_module(path)]:
            return specs
    return []


def locate(spec: str | Path) -> Path:
    """The file that SPEC stands for: a path, with or without `.ie`, or a bundled domain's name."""
    bundled = library_names(LIBRARY)
    for path in (spec, f"{spec}{SUFFIX}", f"domains/{spec}{SUFFIX}", bundled.get(str(spec), "")):
        if os.path.isfile(path):  # noqa: PTH113
            return Path(_absolute(path))
    names = [name for name in bundled if "." not in name]
    nearby = [str(path) for path in Path(spec).parent.glob(f"*{SUFFIX}")]
    otherwise = f"name a {SUFFIX} file, or a bundled domain: {', '.join(names)}"
    raise InputError("there is no such spec", spec, suggest(str(spec), names + nearby, otherwise))


def environment(*, check_data: bool = False) -> Environment:
    tables = Tables(_read_header, _column_key) if check_data else None
    return Environment(plugins.catalogue(), LIBRARY, tables)


def _plan_of(compilation: Compilation, path: Path) -> Plan:
    if compilation.errors:
        raise SpecError(compilation.errors)
    if compilation.plan is None:
        raise InputError("this is a module, with no slot to fill", path, "name a spec that uses it")
    return compilation.plan


def _is_sound_module(path: Path) -> bool:
    compilation = compile_spec(path.absolute(), environment())
    return compilation.plan is None and not compilation.errors


def _write(path: Path, text: str) -> None:
    from ietool.runtime.atomic import atomic_file

    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_file(path) as scratch:
        scratch.write_bytes(text.encode("utf-8"))


def _absolute(path: str | Path) -> str:
    return os.path.abspath(path)  # noqa: PTH100


def _read_header(source: TableSource, expected: Sequence[str]) -> Sequence[str]:
    from ietool.read.tables import read_header

    try:
        return read_header(source, expected)
    except InputError as error:
        raise UnreadableTable(f"{error.place}: {error.problem}", error.remedy) from error


def _column_key(name: str) -> str:
    from ietool.read.tables import column_key

    return column_key(name)
