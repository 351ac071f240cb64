"""Measures the untrained linker of slots on lgl's dev split: `default_linker.py DATA`."""

import sys
import time
from pathlib import Path

from ietool.components.linking.entities import Gazetteer, read_entities
from ietool.components.linking.features import Describer
from ietool.components.linking.ranker import DEFAULT_WEIGHTS
from ietool.components.standoff import read_records
from ietool.fill.links import Linker

CONTEXT = 300


def main(folder: Path) -> None:
    mentions = [
        (r.text[s.start : s.end], r.text[max(s.start - CONTEXT, 0) : s.end + CONTEXT], link)
        for r in read_records(folder / "dev.jsonl.gz")
        for s in r.spans
        if (link := s.fields["link"])
    ]
    table = read_entities(folder / "entities.csv")
    # The gazetteer has ids of its own for counties and most regions, so only towns compare.
    towns = [mention for mention in mentions if table.by_id[mention[2]].type == "city"]
    for title, entities, some in (("table", table, mentions), ("gazetteer", Gazetteer(), towns)):
        linker, began = Linker(Describer(entities), DEFAULT_WEIGHTS), time.process_time()
        found = [(linker.link(name, context), link) for name, context, link in some]
        pace = 1000 * (time.process_time() - began) / len(some)
        right = sum(guess is not None and guess.id == link for guess, link in found)
        print(f"{title}: accuracy {right / len(some):.3f} of {len(some)}, {pace:.1f} ms each")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "lgl")
