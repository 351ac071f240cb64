"""The one wrapper round a pretrained transformer, which the user names or gives as a folder."""

import copy
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ietool.arrays import Flags, Floats, Ints
from ietool.components.tagging.text import batches, grids, windows
from ietool.errors import InputError
from ietool.runtime.progress import Progress, silent
from ietool.text.tokens import Tokens

try:
    import torch
    import transformers
except ImportError as error:
    raise InputError(
        f"neural components need {error.name}, which is not installed",
        remedy='install the extra with `pip install "ietool[neural]"`, or leave out --neural',
    ) from None

_BATCH_PIECES = 1024
_LONGEST = 256
_REACH = 32
"""In a trimmed encoder, pieces further apart than this are all equally far."""
_DISTANCES = "encoder.rel_embeddings.weight"
_HALVES = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
"""Whether the processor multiplies 16-bit floats itself. Emulating them is slower than 32 bits."""


@dataclass(frozen=True)
class Encoder:
    tokenizer: Any
    model: Any

    @staticmethod
    def load(name: str | Path) -> Encoder:
        """Only safetensors weights are read, and no code that comes with a model is run."""
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            model = transformers.AutoModel.from_pretrained(
                name, use_safetensors=True, trust_remote_code=False
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"cannot load the encoder: {str(error).splitlines()[0]}",
                name,
                "give --encoder the name or folder of a BERT-like model with safetensors weights",
            ) from None
        if model.config.is_encoder_decoder or tokenizer.pad_token_id is None:
            raise InputError("this model is not an encoder", name, "choose a BERT-like model")
        return Encoder(tokenizer, model.float().eval())

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    @property
    def width(self) -> int:
        return int(self.model.config.hidden_size)

    @property
    def longest(self) -> int:
        """The most pieces in one input."""
        return min(_LONGEST, int(getattr(self.model.config, "max_position_embeddings", 512)) - 2)

    def states(self, rows: Sequence[Sequence[int]]) -> torch.Tensor:
        """The last layer's vector for each piece of each row, padded to the longest row."""
        states: torch.Tensor = self._run(rows).last_hidden_state
        return states

    def embed(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text: the mean over its first `longest` pieces."""
        vectors = np.zeros((len(texts), self.width), np.float32)
        if not texts:
            return vectors
        rows = self.tokenizer(list(texts), truncation=True, max_length=self.longest)["input_ids"]
        with torch.inference_mode():
            for batch in batches([len(row) for row in rows], size=_BATCH_PIECES):
                for at, states in zip(batch, self.states([rows[i] for i in batch]), strict=True):
                    mean = states[: len(rows[at])].mean(dim=0)
                    vectors[at] = torch.nn.functional.normalize(mean, dim=0).numpy()
        return vectors

    def token_vectors(self, tokens: Tokens, *, progress: Progress = silent) -> Floats:
        """Each token in its context: the mean over its pieces, and over the upper layers."""
        vectors = np.zeros((len(tokens), self.width), np.float16)
        some = list(grids(windows(tokens), size=_BATCH_PIECES))
        for done, (grid, real) in enumerate(some, 1):
            with torch.inference_mode():
                states = self.token_states(tokens, grid, real, upper=True)
            vectors[grid[real]] = states.numpy()[real]
            progress("Encoding", done, len(some))
        return vectors

    def token_states(self, tokens: Tokens, grid: Ints, real: Flags, *, upper: bool) -> torch.Tensor:
        """For rows of tokens: the mean over their pieces of the last layer, or the upper half."""
        origin, stop = tokens.start[grid[:, 0]], tokens.end[grid.max(axis=1)]
        encoded = self.tokenizer(
            # A first word is then cut into the same pieces as any other.
            [" " + re.sub(r"\s", " ", tokens.text[a:b]) for a, b in zip(origin, stop, strict=True)],
            truncation=True,
            max_length=self.longest,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        layers = self._run(encoded["input_ids"]).hidden_states
        states = torch.stack(layers[len(layers) // 2 if upper else -1 :]).float().mean(dim=0)
        owner = np.array(encoded["overflow_to_sample_mapping"])
        edges = np.zeros((2, len(owner), 1, states.shape[1]), np.int64)
        for at, offsets in enumerate(encoded["offset_mapping"]):
            edges[:, at, 0, : len(offsets)] = np.array(offsets).T
        left, right = edges + origin[owner, None, None] - 1
        start, end = (side[grid[owner], None] for side in (tokens.start, tokens.end))
        overlap = (left < end) & (right > start) & (left < right) & real[owner, :, None]
        shares, rows = torch.from_numpy(overlap).float(), torch.from_numpy(owner)
        sums = torch.zeros(*grid.shape, self.width).index_add(0, rows, shares @ states)
        counts = torch.zeros(grid.shape).index_add(0, rows, shares.sum(dim=-1))
        means: torch.Tensor = sums / counts.clamp(min=1)[..., None]
        return means

    def trimmed(self, share: float) -> Encoder:
        """A copy with only the lower layers. The top ones serve the task it was trained for."""
        config, weights = copy.deepcopy(self.model.config), self.model.state_dict()
        config.num_hidden_layers = depth = math.ceil(share * config.num_hidden_layers)
        if kinds := getattr(config, "layer_types", None):
            config.layer_types = kinds[:depth]
        # DeBERTa scores every distance that it knows in each pass, though few occur in a sentence.
        if (middle := getattr(config, "position_buckets", 0)) >= 2 * _REACH:
            config.position_buckets, config.max_relative_positions = -1, _REACH
            weights[_DISTANCES] = weights[_DISTANCES][middle - _REACH : middle + _REACH]
        model = type(self.model)(config)
        model.load_state_dict(weights, strict=False)
        return Encoder(self.tokenizer, model.eval())

    def unfreeze(self, share: float) -> list[list[torch.nn.Parameter]]:
        """Lets only the upper layers learn, and returns the weights of each, from the top."""
        depth = self.model.config.num_hidden_layers
        stacks = (m for m in self.model.modules() if isinstance(m, torch.nn.ModuleList))
        stack = next((list(stack) for stack in stacks if len(stack) == depth), [self.model])
        self.model.requires_grad_(False)
        layers = stack[::-1][: math.ceil(share * depth)]
        return [list(layer.requires_grad_().parameters()) for layer in layers]

    def _run(self, rows: Sequence[Sequence[int]]) -> Any:
        ids = torch.full((len(rows), max(map(len, rows))), self.tokenizer.pad_token_id)
        mask = torch.zeros_like(ids)
        for number, row in enumerate(rows):
            ids[number, : len(row)], mask[number, : len(row)] = torch.tensor(row), 1
        # Only learning is rounded, so that a saved component scores alike on every processor.
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.is_grad_enabled() and _HALVES):
            return self.model(input_ids=ids, attention_mask=mask, output_hidden_states=True)


def descend(optimiser: torch.optim.Optimizer, scores: torch.Tensor, gradient: Floats) -> None:
    """One clipped step, given the gradient of the scores."""
    optimiser.zero_grad()
    scores.backward(torch.from_numpy(gradient.astype(np.float32)))
    torch.nn.utils.clip_grad_norm_([w for g in optimiser.param_groups for w in g["params"]], 1.0)
    optimiser.step()
