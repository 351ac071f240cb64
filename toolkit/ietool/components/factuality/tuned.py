"""The neural regressor: a pretrained encoder whose upper layers are fine-tuned, and one output."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ietool.arrays import Flags, Floats, Ints
from ietool.components.encoder import Encoder, descend
from ietool.components.protocol import Options
from ietool.components.state import load_state, save_state
from ietool.components.tagging.features import Inputs
from ietool.components.tagging.network import Loss, schedule
from ietool.components.tagging.text import grids, windows
from ietool.text.tokens import Tokens

import torch  # isort: skip  # After the encoder, which explains a missing extra.

DEFAULT_ENCODER = "cross-encoder/nli-deberta-v3-base"
"""It was trained to tell what a sentence entails, which is close to this task."""
_KEPT, _TUNED = 0.8, 0.8
"""The share of the encoder's layers that is kept, and the share of those that learns."""
_EPOCHS, _BATCH = 2, 500
_OUTPUT_RATE, _TOP_RATE, _FADE = 1e-3, 1e-4, 0.88
"""Each layer learns at `_FADE` of the rate of the one above."""


@dataclass(frozen=True)
class Tuned:
    encoder: Encoder
    output: torch.Tensor

    def scores(self, tokens: Tokens, inputs: Inputs) -> Floats:
        scores = np.zeros((len(tokens), 1), np.float32)
        with torch.inference_mode():
            for grid, real in grids(windows(tokens), size=2 * _BATCH):
                scores[grid[real]] = self.forward(tokens, grid, real).numpy()[real]
        return scores

    def forward(self, tokens: Tokens, grid: Ints, real: Flags) -> torch.Tensor:
        return self.encoder.token_states(tokens, grid, real, upper=False) @ self.output

    def save(self, folder: Path) -> None:
        self.encoder.save(folder / "encoder")
        save_state(folder, {"output": self.output.detach().numpy()}, name="tuned")

    @staticmethod
    def load(folder: Path) -> Tuned:
        output = torch.tensor(load_state(folder, name="tuned")["output"])
        return Tuned(Encoder.load(folder / "encoder"), output)


def fine_tune(
    encoder: Encoder, tokens: Tokens, anchors: Ints, loss: Loss, options: Options
) -> Tuned:
    """Only the windows that hold one of the `anchors` are read."""
    tuned = Tuned(encoder.trimmed(_KEPT), torch.zeros(encoder.width, 1, requires_grad=True))
    layers = tuned.encoder.unfreeze(_TUNED)
    rates = [_OUTPUT_RATE, *(_TOP_RATE * _FADE**depth for depth in range(len(layers)))]
    optimiser = torch.optim.AdamW([{"params": w} for w in [[tuned.output], *layers]], fused=True)
    bounds = windows(tokens)
    bounds = bounds[np.unique(bounds[:, 0].searchsorted(anchors, "right") - 1)]
    for grid, real, done in schedule(bounds, options.epochs or _EPOCHS, _BATCH, options.progress):
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * min(0.02 + 15 * done, 1 - done)
        scores = tuned.forward(tokens, grid, real)
        descend(optimiser, scores, loss(grid, real, scores.detach().numpy()) / 40)
    return tuned
