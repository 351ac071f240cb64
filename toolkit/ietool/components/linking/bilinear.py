"""The neural ranker: entity · Θ₁ · name + entity · Θ₂ · context, added to the features' score."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ietool.components.encoder import Encoder  # Before torch: it explains a missing extra.

# isort: split
import torch

from ietool.components.linking.entities import Entity
from ietool.components.linking.features import Query
from ietool.components.linking.ranker import NONE_WEIGHT, rate
from ietool.components.protocol import Options
from ietool.components.state import load_state, save_state

ENCODER, EPOCHS = "sentence-transformers/all-MiniLM-L6-v2", 5
_SHORTLIST = 6
"""Only the choices that the features like best are encoded."""
_RANK, _BATCH, _CONTEXT = 32, 64, 80


class _Shortlist(NamedTuple):
    name: str
    context: str
    entities: list[Entity | None]
    scores: list[float]


@dataclass(frozen=True)
class Bilinear:
    encoder: Encoder
    factors: torch.Tensor
    """Each Θ has low rank: these project the entity twice, then the name and the context."""

    @staticmethod
    def fit(
        weights: Mapping[str, float], examples: Sequence[tuple[Query, int]], options: Options
    ) -> Bilinear:
        """The pairwise hinge loss. The encoder stays as it is."""
        encoder = Encoder.load(options.encoder or ENCODER)
        random = torch.Generator().manual_seed(0)
        factors = torch.randn(4, encoder.width, _RANK, generator=random) * 0.1
        factors[:2] = 0  # Training starts from the features' own ranking.
        ranker = Bilinear(encoder, factors.requires_grad_())
        if not examples:
            return ranker
        lists = [_shortlist(weights, query, first=answer) for query, answer in examples]
        tensors = ranker._encode(lists)
        importance = torch.tensor([1 if each.entities[0] else NONE_WEIGHT for each in lists])
        optimizer = torch.optim.AdamW([factors], lr=2e-3, weight_decay=0.1)
        for epoch in range(epochs := options.epochs or EPOCHS):
            for batch in torch.randperm(len(lists), generator=random).split(_BATCH):
                scores = ranker._scores(*(tensor[batch] for tensor in tensors))
                losses = (1 - scores[:, :1] + scores[:, 1:]).relu().sum(dim=1)
                optimizer.zero_grad()
                torch.autograd.backward((losses * importance[batch]).mean())
                optimizer.step()
            options.progress("Training", epoch + 1, epochs)
        return ranker

    @staticmethod
    def load(folder: Path) -> Bilinear:
        factors = torch.tensor(load_state(folder, name="bilinear")["factors"])
        return Bilinear(Encoder.load(folder / "encoder"), factors)

    def save(self, folder: Path) -> None:
        self.encoder.save(folder / "encoder")
        save_state(folder, {"factors": self.factors.detach().numpy()}, name="bilinear")

    def choose(self, weights: Mapping[str, float], queries: Iterable[Query]) -> list[Entity | None]:
        if not (lists := [_shortlist(weights, query) for query in queries]):
            return []
        with torch.no_grad():
            best = self._scores(*self._encode(lists)).argmax(dim=1).tolist()
        return [each.entities[at] for each, at in zip(lists, best, strict=True)]

    def _encode(self, lists: Sequence[_Shortlist]) -> tuple[torch.Tensor, ...]:
        """The vectors of the name, the context and the choices, and the features' scores."""
        rows = [[each.name, each.context, *map(_text, _padded(each.entities))] for each in lists]
        numbers = {text: at for at, text in enumerate({t: None for row in rows for t in row})}
        vectors = torch.from_numpy(self.encoder.embed(list(numbers)))
        scores = torch.full((len(lists), _SHORTLIST), -torch.inf)
        for at, each in enumerate(lists):
            scores[at, : len(each.scores)] = torch.tensor(each.scores)
        return vectors[torch.tensor([[numbers[text] for text in row] for row in rows])], scores

    def _scores(self, vectors: torch.Tensor, base: torch.Tensor) -> torch.Tensor:
        entities = torch.einsum("bcw,twr->bctr", vectors[:, 2:], self.factors[:2])
        mention = torch.einsum("btw,twr->btr", vectors[:, :2], self.factors[2:])
        return base + torch.einsum("bctr,btr->bc", entities, mention)


def _shortlist(weights: Mapping[str, float], query: Query, first: int | None = None) -> _Shortlist:
    text, start, end, choices = query
    scores = [rate(weights, features) for _, features in choices]
    order = sorted(range(len(choices)), key=lambda at: (at != first, -scores[at]))[:_SHORTLIST]
    context = text[max(start - _CONTEXT, 0) : end + _CONTEXT]
    entities = [choices[at][0] for at in order]
    return _Shortlist(text[start:end], context, entities, [scores[at] for at in order])


def _padded(entities: list[Entity | None]) -> list[Entity | None]:
    return entities + [None] * (_SHORTLIST - len(entities))


def _text(entity: Entity | None) -> str:
    return f"{entity.name}, {entity.type}: {entity.description}" if entity else "none"
