"""`ietool why`: how a result came about, or why it is blank."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from ietool.cli.console import out, plain, print_note, say

if TYPE_CHECKING:
    from ietool.records import Document
    from ietool.report.why import Account, SlotAccount
    from ietool.results import Answer, Evidence

commands = typer.Typer()


@commands.command()
def why(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of results.")],
    id: Annotated[str, typer.Argument(metavar="ID", help="An event's id.")],
    slot: Annotated[
        str | None, typer.Argument(metavar="SLOT", help="One slot, in more detail.")
    ] = None,
) -> None:
    """Say how a result came about, or why it is blank."""
    from ietool.report import why as accounts
    from ietool.report.results import Results

    account = accounts.why(Results.open(folder), id, slot)
    for note in account.notes:
        print_note(note)
    _print_event(account)
    for part in account.slots:
        _print_slot(part, account.documents, detailed=slot is not None)
    say("\nTo keep or to fix this, paste it into the spec with the values you expect:\n", "dim")
    say(account.test)


def _print_event(account: Account) -> None:
    keys = "".join(f"  {key} {value}" for key, value in account.event.keys.items() if value)
    _line(0, plain(account.event.id, "bold"), plain(keys))
    for document in account.documents.values():
        facts = (str(document.date or ""), " ".join(document.title.split()), document.url)
        _line(2, plain(document.id, "cyan"), plain("".join(f"  {x}" for x in facts if x)))
    if not account.documents:
        _line(2, plain("no documents"))


def _print_slot(part: SlotAccount, documents: dict[str, Document], *, detailed: bool) -> None:
    from ietool.report.citing import LOSSES, REMEDIES, worded

    say("")
    _line(0, plain(part.slot, "bold"))
    if not part.values:
        cause = f", lost at `{part.lost}`: {LOSSES[part.lost]}" if part.lost else ""
        _line(2, plain("blank", "bold yellow"), plain(cause))
        if part.lost and detailed:
            _line(2, plain(f"help: {REMEDIES[part.lost]}"))
    for answer in part.values:
        _print_answer("value", answer, documents, sentences=5 if detailed else 1)
    earlier = {answer: documents[evidence.document].date for answer, evidence in part.earlier}
    for answer in part.rivals if detailed else part.rivals[:3]:
        remark = f"reported earlier ({earlier[answer]})" if answer in earlier else ""
        _print_answer("rival", answer, documents, sentences=int(detailed), remark=remark)
    if part.features and part.leader:
        _line(2, plain(f"strongest features for {worded(part.leader)}", "dim"))
        for name, weight in part.features if detailed else part.features[:3]:
            _line(4, plain(f"{weight:+.2f}", "green" if weight > 0 else "red"), plain(f"  {name}"))


def _print_answer(
    role: str, answer: Answer, documents: dict[str, Document], *, sentences: int, remark: str = ""
) -> None:
    from ietool.report.citing import worded

    facts = [f"{answer.confidence:.2f}", answer.source]
    if answer.certainty is not None:
        facts.append(f"certainty {answer.certainty:+.1f}")
    if answer.link:
        facts.append(f"linked to {answer.link.name} ({answer.link.id})")
    if remark:
        facts.append(remark)
    value = plain(worded(answer), "bold green" if role == "value" else "bold")
    _line(2, plain(f"{role} ", "dim"), value, plain(f"  {', '.join(facts)}"))
    for rule in answer.rules:
        _line(4, plain("rule: ", "dim"), plain(rule, "magenta"))
    for evidence in answer.evidence[:sentences]:
        _line(4, _quotation(evidence, documents))


def _quotation(evidence: Evidence, documents: dict[str, Document]) -> Text:
    """Brackets set the evidence off where there is no colour."""
    from ietool.report.citing import passage

    document = documents.get(evidence.document)
    before, text, after = (re.sub(r"\s+", " ", words) for words in passage(evidence, document))
    source = plain(f"{evidence.document}: ", "cyan")
    return Text.assemble(source, plain(before), plain(f"[{text}]", "bold yellow"), plain(after))


def _line(indent: int, *parts: Text) -> None:
    """In a terminal a long line keeps its indent as it wraps; in a pipe it stays one line."""
    text = Text.assemble(*parts)
    width = out.width - indent if out.is_terminal else text.cell_len + 1
    for line in text.wrap(out, width):
        line.rstrip()
        out.print(Text(" " * indent) + line, soft_wrap=True)
