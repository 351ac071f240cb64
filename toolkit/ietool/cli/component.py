"""`ietool component`: trains and applies one method alone."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ietool.cli.console import print_table, say
from ietool.cli.progress import progress_bars

commands = typer.Typer()
component = typer.Typer(help="Train and apply one method alone.", no_args_is_help=True)
commands.add_typer(component, name="component")

Kind = Literal["triggers", "coreference", "factuality", "linking", "entities", "relations"]


@component.command()
def train(
    kind: Annotated[Kind, typer.Argument(metavar="KIND")],
    records: Annotated[Path, typer.Argument(metavar="TRAIN", help="Stand-off JSON Lines.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to save it in.")],
    dev: Annotated[
        Path | None, typer.Option("--dev", metavar="DEV", help="Records to tune and score on.")
    ] = None,
    entities: Annotated[
        Path | None,
        typer.Option(
            metavar="CSV",
            help="For linking, the entities. For entities and triggers, names or seed words "
            "that stand in for labels.",
        ),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column that has those names or words.")
    ] = None,
    neural: Annotated[bool, typer.Option("--neural", help="Use a pretrained encoder.")] = False,
    encoder: Annotated[
        str | None, typer.Option(metavar="NAME", help="That encoder's name or folder.")
    ] = None,
    epochs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Passes of neural training.")
    ] = None,
) -> None:
    """Train triggers, coreference, factuality, linking, entities or relations."""
    from ietool.components import train_component

    with progress_bars() as progress:
        trained = train_component(
            kind,
            records,
            out=out,
            dev=dev,
            entities=entities,
            column=column,
            neural=neural,
            encoder=encoder,
            epochs=epochs,
            progress=progress,
        )
    if trained.scores:
        print_table("On dev", list(trained.scores), [list(trained.scores.values())])
    say(f"Wrote {out}")


@component.command()
def apply(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A trained component.")],
    records: Annotated[Path, typer.Argument(metavar="IN", help="Stand-off JSON Lines.")],
    out: Annotated[Path, typer.Option("--out", metavar="OUT", help="The file to write.")],
) -> None:
    """Write the records again, in order, with the predicted fields."""
    from ietool.components import apply_component

    with progress_bars() as progress:
        count = apply_component(folder, records, out=out, progress=progress)
    say(f"Wrote {count:,} records to {out}")
