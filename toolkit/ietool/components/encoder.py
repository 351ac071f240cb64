"""The one wrapper round a pretrained transformer, which the user names or gives as a folder."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ietool.arrays import Floats
from ietool.components.tagging.text import batches, windows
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
        if not len(bounds := windows(tokens)):
            return vectors
        texts = [tokens.text[tokens.start[a] : tokens.end[b - 1]] for a, b in bounds]
        encoded = self.tokenizer(
            # A first word is then cut into the same pieces as any other.
            [" " + re.sub(r"\s", " ", text) for text in texts],
            truncation=True,
            max_length=self.longest,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        rows, done = encoded["input_ids"], 0
        for batch in batches([len(row) for row in rows], size=_BATCH_PIECES):
            with torch.inference_mode():
                layers = self._run([rows[at] for at in batch]).hidden_states
                mixed = torch.stack(layers[len(layers) // 2 :]).mean(dim=0).numpy()
            for at, states in zip(batch, mixed, strict=True):
                start, end = bounds[encoded["overflow_to_sample_mapping"][at]]
                left, right = np.array(encoded["offset_mapping"][at]).T + tokens.start[start] - 1
                overlap = (left < tokens.end[start:end, None]) & (left < right)
                overlap &= right > tokens.start[start:end, None]
                shares = overlap[(seen := overlap.any(axis=1))].astype(np.float32)
                shares /= shares.sum(axis=1, keepdims=True)
                vectors[start:end][seen] = shares @ states[: len(left)]
            progress("Encoding", done := done + len(batch), len(rows))
        return vectors

    def _run(self, rows: Sequence[Sequence[int]]) -> Any:
        ids = torch.full((len(rows), max(map(len, rows))), self.tokenizer.pad_token_id)
        mask = torch.zeros_like(ids)
        for number, row in enumerate(rows):
            ids[number, : len(row)], mask[number, : len(row)] = torch.tensor(row), 1
        return self.model(input_ids=ids, attention_mask=mask, output_hidden_states=True)
