"""The span tagger behind `triggers` and `entities`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ietool.arrays import Floats, Ints
from ietool.components.folder import shared_component
from ietool.components.standoff import Record, Span
from ietool.components.state import load_state, save_state
from ietool.components.tagging.chain import ChainLoss, decode
from ietool.components.tagging.features import Inputs, describe
from ietool.components.tagging.grammar import analyse
from ietool.components.tagging.listed import Listed
from ietool.components.tagging.network import Network, Pace, fit_network
from ietool.components.tagging.text import tokenise, windows
from ietool.runtime.progress import Progress
from ietool.text.tokens import Tokens

if TYPE_CHECKING:
    from ietool.components.tagging.recurrent import Recurrent

_PACE = Pace(epochs=8, batch=600, wide_rate=0.03, deep_rate=0.04)
LIGHT = 0.35
"""The light scorer's share beside the recurrent one."""

type Found = tuple[int, int, int]
"""A span's first token, the token after its last, and its label's number."""


@dataclass(frozen=True)
class Reader:
    """A network with the chain that was trained on top of it."""

    network: Network
    transitions: Floats
    eagerness: float = 1.0
    """Taken off the score of being outside a span, which trades precision for recall."""

    @staticmethod
    def fit(inputs: Inputs, bounds: Ints, tags: Ints, labels: int, progress: Progress) -> Reader:
        loss = ChainLoss(tags, 2 * labels + 1)
        network = fit_network(inputs, bounds, loss, 2 * labels + 1, _PACE, progress=progress)
        return Reader(network, loss.transitions)

    def spans(self, scores: Floats, bounds: Ints) -> list[Found]:
        eager = scores - self.eagerness * (np.arange(scores.shape[1]) == 0)
        return list(decode(eager, bounds, self.transitions))

    def state(self) -> dict[str, Any]:
        return self.network.state() | {"transitions": self.transitions, "eagerness": self.eagerness}

    @staticmethod
    def from_state(state: dict[str, Any]) -> Reader:
        return Reader(Network.from_state(state), state["transitions"], state["eagerness"])


@dataclass(frozen=True, eq=False)
class Tagger:
    labels: tuple[str, ...]
    quick: Reader
    """Reads bare tokens, which is all that a pipeline can afford."""
    full: Reader
    """Reads spaCy's parse too. Its chain also serves `recurrent`."""
    recurrent: Recurrent | None = None
    listed: Listed | None = None
    """The list that stood in for labels, whose entries are always tagged."""

    def find(self, tokens: Tokens) -> list[Found]:
        """The quick path, which needs neither spaCy nor an encoder."""
        scores = self.quick.network.scores(tokens.once(describe))
        return self.completed(tokens, self.quick.spans(scores, windows(tokens)))

    def predict(self, records: Sequence[Record]) -> list[Record]:
        tokens = tokenise(records)
        found = self.full.spans(self.full_scores(tokens, records), windows(tokens))
        spans: list[list[Span]] = [[] for _ in records]
        for start, end, label in self.completed(tokens, found):
            span = Span(*tokens.offsets(start, end), self.labels[label])
            spans[tokens.passage[start]].append(span)
        return [replace(r, spans=tuple(own)) for r, own in zip(records, spans, strict=True)]

    def full_scores(self, tokens: Tokens, records: Sequence[Record]) -> Floats:
        inputs = describe(tokens, analyse(tokens, records))
        light = self.full.network.scores(inputs)
        return blend(light, self.recurrent.scores(tokens, inputs)) if self.recurrent else light

    def completed(self, tokens: Tokens, found: list[Found]) -> list[Found]:
        return self.listed.with_entries(tokens, found) if self.listed else found

    def save(self, folder: Path) -> None:
        listed = vars(self.listed) if self.listed else None
        save_state(
            folder, {"labels": self.labels, "listed": listed, "neural": bool(self.recurrent)}
        )
        save_state(folder, self.quick.state(), name="quick")
        save_state(folder, self.full.state(), name="full")
        if self.recurrent:
            self.recurrent.save(folder)


def blend(light: Floats, neural: Floats, share: float = LIGHT) -> Floats:
    """The two err differently, so together they beat the better one."""
    return share * light + (1 - share) * neural


def load(folder: Path, *, neural: bool = True) -> Tagger:
    """Without `neural`, an encoder is left on disk, and only `find` is of use."""
    state, recurrent = load_state(folder), None
    if state["neural"] and neural:
        from ietool.components.tagging.recurrent import Recurrent

        recurrent = Recurrent.load(folder)
    quick, full = (Reader.from_state(load_state(folder, name=name)) for name in ("quick", "full"))
    listed = Listed(**state["listed"]) if state["listed"] else None
    return Tagger(tuple(state["labels"]), quick, full, recurrent, listed)


def quick_tagger(folder: Path | str, *kinds: str) -> Tagger:
    """For pipelines, which call only `find`."""
    return shared_component(folder, *kinds, load=_load_light)


def _load_light(folder: Path) -> Tagger:
    return load(folder, neural=False)


def score(gold: Sequence[Record], predicted: Sequence[Record]) -> dict[str, float]:
    """Over exact spans with the right label. A gold span with no label suits any."""
    wanted, found = (
        {(n, span.start, span.end): span.label for n, r in enumerate(side) for span in r.spans}
        for side in (gold, predicted)
    )
    right = sum(at in found and label in (None, found[at]) for at, label in wanted.items())
    return {
        "f1": 2 * right / max(len(wanted) + len(found), 1),
        "precision": right / max(len(found), 1),
        "recall": right / max(len(wanted), 1),
    }
