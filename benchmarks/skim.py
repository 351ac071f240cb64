"""Trains the network that guesses parses, on what spaCy makes of Wikinews. Needs PyTorch.

python benchmarks/skim.py DATA
"""

import argparse
from importlib.resources import files
from pathlib import Path

import numpy as np
import torch

from ietool.records import Case, Event, Excerpt
from ietool.text import skim, spacy_model
from ietool.text.lexicon import DIMENSIONS
from ietool.text.parser import Parser, Syntax
from ietool.text.tokens import Tokens
from sets import general_news

WIDTH, MATCHED = 64, 32
EPOCHS, BATCH, RATE = 8, 1500, 4e-3
SHOUTED, UNSPELLED, NO_VECTOR = 0.25, 0.25, 0.03
"""The shares of sentences put in capitals, and of words whose spelling or vector is hidden."""
HELD_OUT = 50
"""One batch in this many is kept to score on."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds wikinews_crashes/")
    articles = general_news(parser.parse_args().data)[::4]
    tokens = Tokens([Case(Event(""), (Excerpt(article),)) for article in articles])
    train(tokens, Parser().parse(tokens))


def train(tokens: Tokens, parse: Syntax) -> None:
    torch.manual_seed(0)
    random, (names, answers) = np.random.default_rng(0), _answers(tokens, parse)
    weights = _first_weights({**{name: len(some) for name, some in names.items()}, "opens": 2})
    vectors, rows = map(torch.from_numpy, skim.word_inputs(tokens, vectors=True))
    looks = np.stack([skim.look_ids(tokens, np.full(len(tokens), case)) for case in (False, True)])

    def scores(grid: np.ndarray, shouted: float, noise: float) -> skim.Scores:
        word, ids = tokens.word[grid], rows[tokens.word[grid]]
        ids[..., 0] *= torch.rand(grid.shape) >= UNSPELLED * noise
        seen = vectors[word] * (torch.rand(*grid.shape, 1) >= NO_VECTOR * noise)
        look = looks[(random.random((len(grid), 1)) < shouted).astype(int), grid]
        ids = torch.cat([ids, torch.from_numpy(look)[..., None]], dim=-1)
        return skim.score(weights, skim.embed(weights, seen, ids))

    sentences = np.unique(tokens.sentence[(tokens.passage >= 0) & ~tokens.shouting])
    batches = list(skim.sentence_grids(tokens.sentence_start, sentences, BATCH))
    taught = [grid for at, grid in enumerate(batches) if at % HELD_OUT]
    order = np.concatenate([random.permutation(len(taught)) for _ in range(EPOCHS)])
    optimiser = torch.optim.AdamW(weights.values(), RATE, weight_decay=0.05, fused=True)
    for step, number in enumerate(order):
        optimiser.param_groups[0]["lr"] = RATE * min(step / 200, 1 - step / len(order))
        grid = taught[number]
        loss = sum(
            torch.nn.functional.cross_entropy(s.flatten(0, 1), a[grid].flatten(), reduction="sum")
            for s, a in zip(scores(grid, SHOUTED, 1), answers, strict=True)
        )
        optimiser.zero_grad()
        (loss / BATCH).backward()
        optimiser.step()

    held_out = batches[::HELD_OUT]
    for shouted, case in enumerate(("as written", "in capitals")):
        agreed = sum(
            np.array([(s.argmax(-1) == a[grid]).sum() for s, a in zip(found, answers, strict=True)])
            for grid in held_out
            for found in [scores(grid, shouted, 0)]
        )
        shares = skim.Scores(*(agreed / sum(grid.size for grid in held_out)).round(3).tolist())
        print(f"Agreement with spaCy, {case}: {shares}")
    arrays = {name: each.detach().numpy().astype(np.float16) for name, each in weights.items()}
    target = str(files("ietool.text") / "skim.npz")
    np.savez_compressed(target, model=spacy_model.identity(), **names, **arrays)


def _answers(tokens: Tokens, parse: Syntax) -> tuple[dict[str, list[str]], skim.Scores]:
    """The names of the choices, of which the first label is none, and each token's choices."""
    names, answers = {}, []
    for name in ("tag", "relation", "label"):
        symbols, choice = np.unique(getattr(parse, name), return_inverse=True)
        names[name] = [parse.names.get(each, "") for each in symbols.tolist()]
        answers.append(choice)
    opens = parse.entity_start == np.arange(len(tokens))
    answers += [opens, parse.head - tokens.sentence_start[tokens.sentence]]
    return names, skim.Scores(*(torch.from_numpy(each.astype(np.int64)) for each in answers))


def _first_weights(choices: dict[str, int]) -> dict[str, torch.Tensor]:
    layers = range(len(skim.STRIDES))
    outputs = {f"{side}{layer}": WIDTH for side in ("own", "left", "right") for layer in layers}
    outputs |= {"asks": MATCHED, "offers": MATCHED, "offset": 2 * skim.REACH + 1}
    outputs |= {f"to {name}": count for name, count in choices.items()}
    weights = {name: torch.randn(WIDTH, count) * 0.05 for name, count in outputs.items()}
    weights |= {f"bias{layer}": torch.zeros(WIDTH) for layer in layers}
    weights["vector"] = torch.randn(DIMENSIONS, WIDTH) * 0.4
    weights["table"] = torch.zeros(skim.BUCKETS, WIDTH)
    return {name: each.requires_grad_() for name, each in weights.items()}


if __name__ == "__main__":
    main()
