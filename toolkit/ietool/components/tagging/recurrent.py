"""The neural scorer: a BiLSTM over a pretrained encoder's vectors.

The encoder stays frozen, so each text passes through it once and a CPU is enough.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ietool.arrays import Floats, Ints
from ietool.components.encoder import Encoder, descend
from ietool.components.protocol import Options
from ietool.components.state import load_state, save_state
from ietool.components.tagging.features import Inputs
from ietool.components.tagging.network import Loss, schedule
from ietool.components.tagging.text import grids, windows
from ietool.text.tokens import Tokens

import torch  # isort: skip  # After the encoder, which explains a missing extra.

DEFAULT_ENCODER = "distilbert/distilroberta-base"
_WIDTH, _EPOCHS, _BATCH, _RATE = 96, 8, 700, 3e-3


class _Head(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.centre = torch.nn.Parameter(torch.zeros(width), requires_grad=False)
        self.scale = torch.nn.Parameter(torch.ones(width), requires_grad=False)
        self.narrow = torch.nn.Linear(width, 2 * _WIDTH)
        self.onward = torch.nn.LSTM(2 * _WIDTH, _WIDTH, batch_first=True)
        self.back = torch.nn.LSTM(2 * _WIDTH, _WIDTH, batch_first=True)
        self.out = torch.nn.Linear(4 * _WIDTH, outputs)

    def forward(self, vectors: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
        words = self._thin(self.narrow(self._thin((vectors - self.centre) * self.scale)).relu())
        # Reversing each row in place keeps padding last, and is quicker than packed sequences.
        mirror = (real.sum(1, keepdim=True) - 1 - torch.arange(real.shape[1])).clamp(min=0)
        rows = torch.arange(len(real))[:, None]
        context = [self.onward(words)[0], self.back(words[rows, mirror])[0][rows, mirror]]
        scores: torch.Tensor = self.out(torch.cat([words, *map(self._thin, context)], dim=-1))
        return scores

    def _thin(self, values: torch.Tensor) -> torch.Tensor:
        """Dropout with one mask a row, since drawing one a token takes longer than the LSTM."""
        return torch.nn.functional.dropout1d(values.mT, 0.25, self.training).mT


@dataclass(frozen=True)
class Recurrent:
    encoder: Encoder
    head: _Head

    def scores(self, tokens: Tokens, inputs: Inputs) -> Floats:
        inputs = _joined(inputs, self.encoder.token_vectors(tokens))
        scores = np.zeros((len(tokens), self.head.out.out_features), np.float32)
        with torch.inference_mode():
            for grid, real in grids(windows(tokens), size=4096):
                found = self.head(_tensor(inputs, grid), torch.from_numpy(real))
                scores[grid[real]] = found.numpy()[real]
        return scores

    def save(self, folder: Path) -> None:
        self.encoder.save(folder / "encoder")
        weights = {name: tensor.numpy() for name, tensor in self.head.state_dict().items()}
        save_state(folder, weights, name="recurrent")

    @staticmethod
    def load(folder: Path) -> Recurrent:
        weights = load_state(folder, name="recurrent")
        head = _Head(len(weights["centre"]), len(weights["out.bias"]))
        head.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})
        return Recurrent(Encoder.load(folder / "encoder"), head.eval())


def chosen_encoder(options: Options) -> Encoder:
    return Encoder.load(options.encoder or DEFAULT_ENCODER)


def fit_recurrent(
    encoder: Encoder,
    tokens: Tokens,
    inputs: Inputs,
    bounds: Ints,
    loss: Loss,
    outputs: int,
    options: Options,
) -> Recurrent:
    inputs = _joined(inputs, encoder.token_vectors(tokens, progress=options.progress))
    words = np.flatnonzero(tokens.passage >= 0)
    sample = inputs.vectors(words[:: len(words) // 20_000 + 1])
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        head = _Head(sample.shape[1], outputs)
        head.centre.copy_(torch.from_numpy(sample.mean(axis=0)))
        head.scale.copy_(torch.from_numpy(0.5 / (sample.std(axis=0) + 0.02)))
        optimiser = torch.optim.AdamW(head.parameters(), _RATE, weight_decay=0.05, fused=True)
        epochs = options.epochs or _EPOCHS
        for grid, real, done in schedule(bounds, epochs, _BATCH, options.progress):
            optimiser.param_groups[0]["lr"] = _RATE * min(0.1 + 20 * done, 1 - done)
            scores = head(_tensor(inputs, grid), torch.from_numpy(real))
            descend(optimiser, scores, loss(grid, real, scores.detach().numpy()) / _BATCH)
    return Recurrent(encoder, head.eval())


def _joined(inputs: Inputs, encoded: Floats) -> Inputs:
    return Inputs(inputs.ids, (*inputs.own, (encoded, np.arange(len(encoded)))))


def _tensor(inputs: Inputs, grid: Ints) -> torch.Tensor:
    return torch.from_numpy(inputs.vectors(grid.ravel())).reshape(*grid.shape, -1)
