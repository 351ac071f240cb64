"""The stage graph of a plan: what each stage will do, and which stages it draws on."""

import os
from collections.abc import Sized
from dataclasses import dataclass
from pathlib import Path

from ielang.plan import Choice, Documents, Plan, Query


@dataclass(frozen=True)
class Stage:
    name: str
    inputs: tuple[str, ...]
    work: str


def stages(plan: Plan) -> list[Stage]:
    """In the order in which data flows."""
    columns = (*plan.keys, *plan.slots)
    aliases = {alias for slot in columns for alias in (*slot.alias_pairs, *slot.alias_rules)}
    kinds = (str(c.parameters.get("label", c.name)) for slot in plan.slots for c in slot.type)
    corpus = ", ".join(map(_nearby, plan.corpus.paths))
    labelling = f"{_count(plan.slots, 'slot')}, {_count(aliases, 'alias', 'aliases')}"
    choosing = [_count(plan.rules, "rule"), _count(plan.constraints, "constraint")]
    return [
        Stage("table", (), _nearby(plan.events.path) if plan.events.path else "from --events"),
        Stage("corpus", (), corpus or "from --corpus"),
        Stage("retrieve", ("table", "corpus"), _retrieval(plan.documents)),
        Stage("mentions", ("retrieve",), ", ".join(dict.fromkeys(kinds))),
        Stage("supervise", ("mentions", "table"), labelling),
        Stage("features", ("mentions",), ", ".join(map(_call, plan.features)) or "none"),
        Stage("model", ("supervise", "features"), _call(plan.model)),
        Stage("fill", ("model",), ", ".join([_call(plan.aggregator), *choosing])),
        Stage("evaluate", ("fill", "table"), "precision, recall and F1 on known cells"),
        Stage("report", ("fill", "evaluate"), "events.csv, events.jsonl, report.html"),
    ]


def _retrieval(documents: Documents) -> str:
    if documents.query is None:
        return f"{documents.mode} {'in ' * (documents.mode == 'listed')}{documents.field}".strip()
    found = f"mentioning {_query(documents.query)}"
    if window := documents.window:
        return f"{found}, from {window.before} days before {window.key} to {window.after} after"
    return found


def _query(query: Query) -> str:
    parts = (f"({_query(part)})" if part.parts else _query(part) for part in query.parts)
    return f" {query.operator} ".join(parts) or f'"{query.phrase}"'


def _call(choice: Choice) -> str:
    arguments = ", ".join(f"{name}: {value}" for name, value in choice.parameters.items())
    return f"{choice.name}({arguments})" if arguments else choice.name


def _count(things: Sized, one: str, several: str = "") -> str:
    return f"{len(things)} {one if len(things) == 1 else several or one + 's'}"


def _nearby(path: str) -> str:
    return path.removeprefix(f"{Path.cwd()}{os.sep}")
