"""Digests of everything that a result depends on. Nothing here imports the heavy libraries."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ielang.plan import Plan
from ietool import plugins
from ietool.runtime.cache import code_version, digest
from ietool.runtime.stored import checksum
from ietool.text import spacy_model


@cache
def software() -> str:
    return digest(code_version(), spacy_model.identity())


def used_files(plan: Plan) -> str:
    """The entity tables and trained components that a plan names but does not inline."""
    return digest([checksum(Path(path)) for path in _used_paths(plan)])


def stamp(plan: Plan, corpus: str) -> str:
    """All the inputs of a run. `corpus` is the index's digest."""
    data = [checksum(Path(path)) for path in (plan.events.path, plan.corrections) if path]
    return digest(software(), plan, used_files(plan), data, corpus)


def _used_paths(plan: Plan) -> Iterator[str]:
    yield from plan.components.values()
    for slot in (*plan.keys, *plan.slots):
        if slot.link and slot.link != "gazetteer":
            yield slot.link
        for choice in slot.type:
            offered = plugins.descriptors("value_types").get(choice.name)
            for parameter in offered.parameters if offered else ():
                if parameter.path:
                    yield str(choice.parameters[parameter.name])
