"""The aggregators of Reschke et al. (2014), in which the mentions of a value vote for it."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ietool.arrays import Floats
from ietool.fill.protocol import Aggregator, Option
from ietool.mentions.entities import spans
from ietool.mentions.table import Mentions

FAINT = 0.001


class NoisyOr(Aggregator):
    """A value's confidence is the chance that at least one of its mentions fills the slot."""

    def __init__(self, *, threshold: float, top: int, every: bool) -> None:
        self.threshold, self.top, self.every = threshold, top or None, every

    def aggregate(self, mentions: Mentions, scores: Floats) -> list[Option]:
        options = []
        for number, slot in enumerate(mentions.schema.slots):
            limit = self.threshold if slot.threshold is None else slot.threshold
            field = defaultdict(list)
            for option in self._options(mentions, scores[:, number], number):
                field[option.case].append(option)
            for case, its in enumerate(mentions.tokens.cases):
                ranked = sorted(field[case], key=lambda o: (-o.confidence, -len(o.rows)))
                sure = [option for option in ranked if option.confidence >= limit]
                if not sure and its.excerpts and (default := mentions.schema.defaults[number]):
                    doubt = ranked[0].confidence if ranked else 0.0
                    sure = [Option(case, number, default, [], 1 - doubt, source="default")]
                    ranked += sure
                for option in sure if slot.many or self.every else sure[:1]:
                    option.chosen = True
                options += ranked
        return options

    def _options(self, mentions: Mentions, scores: Floats, slot: int) -> Iterator[Option]:
        """One for each case and value. Names that an alias joins have one key, and so pool."""
        voters = defaultdict(list)
        order = np.argsort(-scores, kind="stable")
        for row in order[scores[order] > FAINT].tolist():
            voters[int(mentions.case[row]), mentions.value_at(row).key].append(row)
        for (case, _), rows in voters.items():
            manner = mentions.manner_at(rows[0])
            yield Option(
                *(case, slot, mentions.value_at(rows[0]), rows),
                confidence=1 - float(np.prod(1 - scores[rows[: self.top]], dtype=float)),
                source="derived" if manner.derived else "text",
                qualifier=manner.qualifier,
            )


class Exhaustive(NoisyOr):
    """A value is accepted if the slot is the likeliest label of any one of its mentions."""

    def __init__(self, *, every: bool) -> None:
        super().__init__(threshold=0.0, top=1, every=every)

    def aggregate(self, mentions: Mentions, scores: Floats) -> list[Option]:
        first, of_row = spans(mentions)
        by_span = np.zeros((len(first), scores.shape[1]), scores.dtype)
        np.maximum.at(by_span, of_row, scores)
        best = np.maximum(by_span.max(axis=1), 1 - by_span.sum(axis=1))
        return super().aggregate(mentions, scores * (scores >= best[of_row, None]))
