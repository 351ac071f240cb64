"""`ietool compile`, `fmt`, `explain` and `lsp`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from ietool.cli.console import err, plain, print_error, say
from ietool.errors import InputError

if TYPE_CHECKING:
    from ielang.compiler import Compilation
    from ielang.diagnostics import Diagnostic
    from ielang.plan import Plan

commands = typer.Typer()

_STYLES = {
    "error": "bold red",
    "warning": "bold yellow",
    "message": "bold",
    "margin": "blue",
    "help": "bold cyan",
    "text": "",
}


@commands.command("compile")
def compile_specs(
    specs: Annotated[
        list[str] | None,
        typer.Argument(
            help="Specs or bundled domains. By default, all in ./domains, or else here."
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print only the diagnostics, as a JSON array.")
    ] = False,
) -> None:
    """Check specs, write their plans and show their stages."""
    from ietool.specs import compile_specs, find_specs

    named: Sequence[str | Path] = specs or find_specs()
    if not named:
        remedy = "name one, as in `ietool compile planecrash`, or start one with `ietool init`"
        raise InputError("there is no spec in ./domains or in this folder", remedy=remedy)
    found: list[Diagnostic] = []
    for spec, (compilation, written) in zip(named, compile_specs(named), strict=True):
        found += compilation.diagnostics
        if not as_json:
            _show_compilation(str(spec), compilation, written)
    if as_json:
        typer.echo(json.dumps([each.as_dict() for each in found], indent=2))
    if any(each.severity == "error" for each in found):
        raise typer.Exit(1)


@commands.command()
def fmt(
    specs: Annotated[list[str], typer.Argument(help="The specs to format.")],
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; exit with 1 if a spec would change.")
    ] = False,
) -> None:
    """Lay out specs in the usual way. Comments and meaning stay as they are."""
    from ietool.specs import SpecError, format_spec

    failed = False
    for spec in specs:
        try:
            if format_spec(spec, write=not check):
                say(f"{spec} is not formatted" if check else f"Formatted {spec}")
                failed |= check
        except SpecError as error:
            _show_diagnostics(error.diagnostics)
            print_error(f"{spec} is left as it was")
            failed = True
    if failed:
        raise typer.Exit(1)


@commands.command()
def explain(
    code: Annotated[str, typer.Argument(help="A code such as E301. By default, all.")] = "",
) -> None:
    """Explain a diagnostic, with a failing and a fixed example."""
    from ielang.explanations import explanations, manual

    known = explanations()
    if code and code.upper() not in known:
        raise InputError(
            f"there is no diagnostic `{code}`", remedy=f"use one of {', '.join(known)}"
        )
    say((known[code.upper()].markdown() if code else manual()).rstrip())


@commands.command()
def lsp(
    # Some editors add this flag to every server's command.
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,
) -> None:
    """Run the language server, for an editor, on standard input and output."""
    from importlib.metadata import version

    from ielang.server import serve
    from ietool.specs import environment

    serve(environment(check_data=True), version=version("ietool"))


def _show_compilation(spec: str, compilation: Compilation, written: Path | None) -> None:
    _show_diagnostics(compilation.diagnostics)
    if errors := compilation.errors:
        count = f"{len(errors)} error{'s' * (len(errors) > 1)}"
        print_error(f"{spec} has {count}. For more, try `ietool explain {errors[0].code}`.")
    elif compilation.plan:
        say(f"Compiled {spec} to {written}", "bold")
        _show_stages(compilation.plan)
    else:
        say(f"Checked {spec}, a module", "bold")


def _show_diagnostics(diagnostics: Sequence[Diagnostic]) -> None:
    from ielang.render import pieces

    for diagnostic in diagnostics:
        drawn = Text.assemble(*(plain(text, _STYLES[role]) for text, role in pieces(diagnostic)))
        err.print(drawn, end="\n\n", soft_wrap=True)


def _show_stages(plan: Plan) -> None:
    from ietool.outline import stages

    for stage in stages(plan):
        inputs = f"{' + '.join(stage.inputs)} ->" if stage.inputs else ""
        say(f"{inputs:>25} {stage.name:<10} {stage.work}")
    say("")
