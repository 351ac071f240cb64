"""The one wrapper round a pretrained transformer, which the user names or gives as a folder."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ietool.arrays import Floats
from ietool.errors import InputError

try:
    import torch
    import transformers
except ImportError as error:
    raise InputError(
        f"neural components need {error.name}, which is not installed",
        remedy='install the extra with `pip install "ietool[neural]"`, or leave out --neural',
    ) from None

_BATCH_PIECES = 2048
_LONGEST = 256


@dataclass(frozen=True)
class Encoder:
    tokenizer: Any
    model: Any

    @staticmethod
    def load(name: str | Path) -> Encoder:
        """Only safetensors weights are read, and no code that comes with a model is run."""
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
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
        ids = torch.full((len(rows), max(map(len, rows))), self.tokenizer.pad_token_id)
        mask = torch.zeros_like(ids)
        for number, row in enumerate(rows):
            ids[number, : len(row)], mask[number, : len(row)] = torch.tensor(row), 1
        states: torch.Tensor = self.model(input_ids=ids, attention_mask=mask).last_hidden_state
        return states

    def embed(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text: the mean over its first `longest` pieces."""
        vectors = np.zeros((len(texts), self.width), np.float32)
        if not texts:
            return vectors
        rows = self.tokenizer(list(texts), truncation=True, max_length=self.longest)["input_ids"]
        with torch.inference_mode():
            for batch in batches([len(row) for row in rows]):
                for at, states in zip(batch, self.states([rows[i] for i in batch]), strict=True):
                    mean = states[: len(rows[at])].mean(dim=0)
                    vectors[at] = torch.nn.functional.normalize(mean, dim=0).numpy()
        return vectors


def batches(lengths: Sequence[float], *, pieces: int = _BATCH_PIECES) -> Iterator[list[int]]:
    """The places of rows of like length, so that little work goes on padding."""
    batch: list[int] = []
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[at] > pieces:
            yield batch
            batch = []
        batch.append(at)
    if batch:
        yield batch
