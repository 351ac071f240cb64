"""Learns factuality from rated spans, with the taggers' light scorer and one output."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ietool.arrays import Flags, Floats, Ints
from ietool.components.factuality.features import describe_predicates
from ietool.components.factuality.scope import CERTAIN
from ietool.components.protocol import Options
from ietool.components.standoff import Record, number_in
from ietool.components.state import load_state, save_state
from ietool.components.tagging.features import Inputs
from ietool.components.tagging.grammar import analyse
from ietool.components.tagging.network import Network, Pace, fit_network
from ietool.components.tagging.tagger import LIGHT, blend
from ietool.components.tagging.text import token_spans, tokenise
from ietool.errors import InputError
from ietool.runtime.progress import Progress, silent
from ietool.text.tokens import Tokens

if TYPE_CHECKING:
    from ietool.components.factuality.tuned import Tuned
    from ietool.components.tagging.recurrent import Recurrent

_PACE = Pace(epochs=16, batch=64, wide_rate=0.015, deep_rate=0.03)
_HUBER = 2.0
"""Errors beyond this pull no harder."""
_LIGHT = 0.15
"""The light scorer's share beside a fine-tuned encoder."""


@dataclass(frozen=True)
class Regressor:
    mean: float
    network: Network
    neural: Tuned | Recurrent | None = None
    """A component of format 1 has the recurrent scorer."""
    light: float = _LIGHT

    def predict(self, records: Sequence[Record]) -> list[Record]:
        ratings = iter(self.rate(records).round(3).tolist())
        return [
            replace(
                r, spans=tuple(replace(s, fields={"factuality": next(ratings)}) for s in r.spans)
            )
            for r in records
        ]

    def rate(self, records: Sequence[Record], *, governing: bool = False) -> Floats:
        """One rating a span. With `governing`, that of the nearest verb at or above the span."""
        if not (records := [record for record in records if record.spans]):
            return np.zeros(0)
        tokens, inputs, anchors = _read(records, governing=governing)
        scores = self.network.scores(inputs.rows(anchors))
        if self.neural:
            scores = blend(scores, self.neural.scores(tokens, inputs)[anchors], self.light)
        return (self.mean + scores[:, 0].astype(np.float64)).clip(-CERTAIN, CERTAIN)

    def save(self, folder: Path) -> None:
        save_state(folder, self.network.state() | {"mean": self.mean, "neural": bool(self.neural)})
        if self.neural:
            self.neural.save(folder)


def load(folder: Path) -> Regressor:
    state = load_state(folder)
    regressor = Regressor(state["mean"], Network.from_state(state))
    if not state["neural"]:
        return regressor
    from ietool.components.factuality.tuned import Tuned
    from ietool.components.tagging.recurrent import Recurrent

    if (folder / "recurrent.json").exists():
        return replace(regressor, neural=Recurrent.load(folder), light=LIGHT)
    return replace(regressor, neural=Tuned.load(folder))


def train(train: Sequence[Record], dev: Sequence[Record], options: Options) -> Regressor:
    if options.entities:
        raise InputError("factuality takes no table", options.entities, "leave out --entities")
    records, ratings = [record for record in train if record.spans], _ratings(train)
    _ratings(dev)
    if not records:
        remedy = "give the records `spans`, each with its `factuality`"
        raise InputError("no record has a span", train[0].place.rpartition(":")[0], remedy)
    if options.neural:
        from ietool.components.encoder import Encoder
        from ietool.components.factuality.tuned import DEFAULT_ENCODER, fine_tune

        encoder = Encoder.load(options.encoder or DEFAULT_ENCODER)
    tokens, inputs, anchors = _read(records, progress=options.progress)
    mean, targets = float(ratings.mean()), np.full(len(tokens), np.nan)
    targets[anchors] = ratings

    def loss(grid: Ints, real: Flags, scores: Floats) -> Floats:
        guess, wanted = mean + scores[..., 0], targets[grid]
        # Ratings are clipped, so overshooting an end of the scale is no error.
        guess = np.where(abs(wanted) == CERTAIN, guess.clip(-CERTAIN, CERTAIN), guess)
        return np.asarray(np.nan_to_num(guess - wanted).clip(-_HUBER, _HUBER) * real)[..., None]

    alone = np.random.default_rng(0).permutation(anchors)[:, None] + np.array([0, 1])
    network = fit_network(inputs, alone, loss, 1, _PACE, progress=options.progress)
    if not options.neural:
        return Regressor(mean, network)
    return Regressor(mean, network, fine_tune(encoder, tokens, anchors, loss, options))


def score(gold: Sequence[Record], predicted: Sequence[Record]) -> dict[str, float]:
    """Pearson's r, which is 0 if either side is constant, and the mean absolute error."""
    wanted, found = _ratings(gold), _ratings(predicted)
    if not len(wanted):
        return {}
    r = float(np.corrcoef(wanted, found)[0, 1]) if np.ptp(wanted) and np.ptp(found) else 0.0
    return {"r": r, "mae": float(abs(wanted - found).mean())}


def _ratings(records: Sequence[Record]) -> Floats:
    for record in records:
        for span in record.spans:
            if not number_in(span.fields.get("factuality"), -CERTAIN, CERTAIN):
                problem = f"the span at {span.start} has no `factuality` from -3 to 3"
                raise InputError(problem, record.place, "give it such a number, without quotes")
    return np.array([span.fields["factuality"] for r in records for span in r.spans], np.float64)


def _read(
    records: Sequence[Record], *, governing: bool = False, progress: Progress = silent
) -> tuple[Tokens, Inputs, Ints]:
    """The last is the token that stands for each span."""
    tokens = tokenise(records)
    grammar = analyse(tokens, records, progress=progress)
    heads = [grammar.top(start, end) for start, end, _ in token_spans(tokens, records)]
    anchors = np.array([grammar.verb_over(at) for at in heads] if governing else heads, np.int64)
    return tokens, describe_predicates(tokens, grammar, records, anchors), anchors
