"""Links a slot's values to the gazetteer or to the user's table of entities."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import regex

from ielang.plan import Plan, Slot
from ietool.components.folder import load_component
from ietool.components.linking.component import EntityLinker
from ietool.components.linking.entities import EntityTable, Gazetteer, key_of, read_entities
from ietool.components.linking.features import Describer
from ietool.components.linking.ranker import DEFAULT_WEIGHTS, choose
from ietool.records import Case
from ietool.results import Answer, Link

_NAME = regex.compile(r"(?:\p{Lu}\p{Ll}?\.){2,}|\p{Lu}[\w'’-]*(?: \p{Lu}[\w'’-]*)*")
_CONTEXT = 1500
"""Characters on each side of the evidence."""
_MOST_NAMES = 24
"""How many of the context's other names are consulted, nearest first."""


@dataclass(frozen=True)
class Linker:
    describer: Describer
    weights: Mapping[str, float]

    @staticmethod
    def for_slot(plan: Plan, slot: Slot) -> Linker:
        """Reads the slot's table of entities, so make one for a run and not for each value."""
        if slot.link is None:
            raise ValueError(f"the slot `{slot.name}` is not linked")
        entities = Gazetteer() if slot.link == "gazetteer" else read_entities(Path(slot.link))
        if (folder := plan.components.get("linking")) is None:
            return Linker(Describer(entities), DEFAULT_WEIGHTS)
        trained = cast(EntityLinker, load_component(folder, "linking"))
        if not isinstance(entities, EntityTable):
            return Linker(Describer(entities), trained.weights)
        # The slot's table may have changed since training, or give the same ids to other things.
        known = trained.table.by_id
        kept = {i for i, e in entities.by_id.items() if i in known and known[i].name == e.name}
        kept |= {""} if kept == entities.by_id.keys() else set()
        links = {
            key: {i: count for i, count in counts.items() if i in kept}
            for key, counts in trained.links.items()
        }
        return Linker(Describer(entities, links, entities.by_id), trained.weights)

    def linked(self, answer: Answer, case: Case) -> Answer:
        """The answer with its link, judged from the text around its best evidence."""
        context = ""
        for evidence in answer.evidence[:1]:
            document = next(e.document for e in case.excerpts if e.document.id == evidence.document)
            at = evidence.start if evidence.field == "text" else 0
            context = f"{document.title}\n{document.text[max(at - _CONTEXT, 0) : at + _CONTEXT]}"
        return replace(answer, link=self.link(str(answer.value), context))

    def link(self, name: str, context: str) -> Link | None:
        """`context` is the text round the evidence. It need not spell the name the same way."""
        head, _, rest = name.partition(",")
        if rest and not self._knows(name):  # `Paris, Texas`
            return self._link(head, f"{name}.\n{context}")
        return self._link(name, context)

    def _link(self, name: str, context: str) -> Link | None:
        if not (name := name.strip()):
            return None
        if not (found := regex.search(rf"(?<!\w){regex.escape(name)}(?!\w)", context)):
            return self._link(name, f"{name}\n{context}")
        start, end = found.span()
        others = [m.span() for m in _NAME.finditer(context, 0, start)]
        others += [m.span() for m in _NAME.finditer(context, end)]
        others.sort(key=lambda span: abs(span[0] - start))
        [choices] = self.describer.describe(context, [(start, end), *others[:_MOST_NAMES]], only=1)
        if entity := choose(self.weights, choices):
            return Link(entity.id, entity.name, entity.latitude, entity.longitude)
        return None

    def _knows(self, name: str) -> bool:
        entities = self.describer.entities.named(name)
        return any(key_of(name) == key_of(own) for e in entities for own in (e.name, *e.aliases))
