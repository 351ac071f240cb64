"""A spec's trained components stand in for the trigger words and the pair classifier."""

import json

from ietool import api
from ietool.components import train_component

SPEC = 'domain fire\ndocuments discovered\nslot homes : count\nprefer homes : @ "homes"\n'
TOWNS = "Pinedale Kalamata Bendigo Kelowna Sintra Knysna Valdivia Redding Antalya Bejaia".split()


def reports(number):
    town, homes = TOWNS[number % 10], 20 + number
    yield f"A blaze near {town} burned {homes} homes, the {town} mayor said."
    yield f"In {town}, {homes} homes were lost when a blaze reached {town} Ridge."


def labelled(text, **fields):
    start = text.find("blaze")
    spans = [{"start": start, "end": start + 5, **fields}] if start >= 0 else []
    return json.dumps({"text": text, "spans": spans}) + "\n"


def run(spec, texts, corpus, tmp_path, resources):
    (tmp_path / "fire.ie").write_text(SPEC + spec, encoding="utf-8")
    path = corpus({"id": str(at), "text": text} for at, text in enumerate(texts))
    results = api.run(tmp_path / "fire.ie", corpus=path, out=tmp_path / "out", resources=resources)
    return sorted(sorted(event.documents) for event in results)


def test_a_trigger_tagger_finds_reports_with_no_seed_word(corpus, tmp_path, resources):
    texts = [*(t for n in range(10) for t in reports(n)), *(f"{t} built 9 homes." for t in TOWNS)]
    (tmp_path / "train.jsonl").write_text("".join(map(labelled, texts)), encoding="utf-8")
    train_component("triggers", tmp_path / "train.jsonl", out=tmp_path / "tagger")
    news = [next(reports(31)), "Leeds built 200 homes."]
    assert run('component triggers from "tagger"', news, corpus, tmp_path, resources) == [["0"]]


def test_a_resolver_decides_which_reports_belong_together(corpus, tmp_path, resources):
    lines = [labelled(text, cluster=str(n)) for n in range(10) for text in reports(n)]
    (tmp_path / "train.jsonl").write_text("".join(lines), encoding="utf-8")
    train_component("coreference", tmp_path / "train.jsonl", out=tmp_path / "resolver")
    spec = 'triggers "blaze"\ncomponent coreference from "resolver"'
    news = [text for n in (31, 32, 33) for text in reports(n)]
    assert run(spec, news, corpus, tmp_path, resources) == [["0", "1"], ["2", "3"], ["4", "5"]]
