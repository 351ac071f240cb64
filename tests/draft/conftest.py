"""A made-up domain that the toolkit knows nothing of: fires, with a table as people write one."""

import csv
import datetime
import json
import random

import pytest

from ielang.plan import CorpusSource, TableSource
from ietool.draft.spec import init
from ietool.specs import load_plan

TOWNS = """Leeds Bristol Cardiff Glasgow Nantes Lille Bremen Dresden Graz Turin Porto Malaga
    Utrecht Bergen Tampere Gdansk Brno Ghent Basel Cork""".split()
FIRST = "Anna David Maria Peter Laura James Susan Robert Helen Thomas".split()
LAST = "Baker Novak Fischer Moreno Walsh Jensen Harris Keller Turner Larsen Reed Cohen".split()
FIRMS = "Norvale Tessel Ardent Corvix Helmar Quillon Brayton Ostrava Velcor Dunmore".split()
GOODS = "timber paint tyres grain paper furniture".split()
CAUSES = {
    "Arson": "Detectives believe that it was started deliberately.",
    "Electrical": "Inspectors blamed faulty wiring.",
}


def fire(number, draw):
    day = datetime.date(2019, 1, 1) + datetime.timedelta(number * 19)
    staff, visitors = draw.randint(13, 400), draw.randint(13, 90)
    hurt = draw.choice([0, draw.randint(2, 12)])
    height, loss = draw.randint(11, 60), draw.randint(11, 900) * 1000
    town, chief = draw.choice(TOWNS), f"{draw.choice(FIRST)} {draw.choice(LAST)}"
    owner = f"{draw.choice(FIRMS)} {draw.choice(['Holdings', 'Industries', 'Logistics'])} Inc"
    goods, cause = draw.sample(GOODS, draw.randint(1, 3)), draw.choice(list(CAUSES))
    toll = f"Doctors treated {hurt} people." if draw.random() < 0.5 else "Ambulances came."
    row = {
        "id": f"f{number}",
        "split": "test" if number % 6 == 0 else "train",
        "Town": town,
        "Date of fire": day.strftime("%d/%m/%Y"),
        "owner": owner,
        "chief": chief,
        "Flame height": height,
        "loss": loss,
        "staff": staff,
        "visitors": visitors,
        "No. evacuated": staff + visitors,
        "hurt": hurt,
        "goods": " | ".join(goods),
        "cause": cause,
        "File ref": f"ZQ-{9000 + number}",
        "link": f"https://example.org/{number}",
        "kind": "fire",
        "remarks": f"Entered on day {number} from the brigade's log, and checked twice since then",
    }
    text = (
        f"A fire destroyed a warehouse in {town} on {day.day} {day:%B %Y}. The building belongs to "
        f"{owner}, a company that stored {' and '.join(goods)} there. Flames rose {height} metres, "
        f"said {chief}, who led the brigade. In all {staff} staff and {visitors} visitors left. "
        f"{toll if hurt else 'Everybody escaped unharmed.'} The loss is put at €{loss:,}. "
        f"{CAUSES[cause]}"
    )
    date = str(day + datetime.timedelta(1))
    return row, {"id": f"d{number}", "text": text, "date": date, "story": row["id"]}


@pytest.fixture(scope="session")
def fires():
    """Makes rows and documents afresh, for a test to change."""

    def make():
        draw = random.Random(0)
        return map(list, zip(*(fire(number, draw) for number in range(72)), strict=True))

    return make


@pytest.fixture(scope="session")
def drafted(tmp_path_factory):
    """Saves rows and documents in a new folder, and gives the drafted spec's path and plan."""

    def draft(rows, documents, keep=None):
        folder = tmp_path_factory.mktemp("draft")
        table, corpus = folder / "table.csv", folder / "news.jsonl"
        with table.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, keep or list(rows[0]), extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
        corpus.write_text("".join(json.dumps(d) + "\n" for d in documents), encoding="utf-8")
        sources = TableSource(str(table)), CorpusSource((str(corpus),))
        path = init(folder / "fires", *sources, cache=folder / "cache")
        return path, load_plan(path)

    return draft
