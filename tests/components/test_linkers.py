"""Coreference, linking and relations, on model-written records."""

import json
import re
from dataclasses import replace

import pytest

from ietool.components.api import apply_component, train_component
from ietool.components.folder import load_component
from ietool.components.linking.entities import read_entities
from ietool.components.relations import score as score_relations
from ietool.components.standoff import Record
from ietool.discover.linkage import cluster
from ietool.errors import InputError
from ietool.fill.links import Linker
from ietool.specs import load_plan

FIRMS = """id,name,aliases,type,popularity,description
m1,Mercury,Mercury Records,label,900,jazz albums and singers
m2,Mercury,Mercury Motors,carmaker,500,sedans and engines
o1,Orion,,label,100,jazz albums and singers
o2,Orion,,carmaker,300,sedans and engines
v1,Vega Instruments,VI,maker,10,telescopes
"""


def record(marked, *spans, **fields):
    """Brackets mark the spans."""
    found = enumerate(re.finditer(r"\[(.*?)\]", marked))
    offsets = [{"start": m.start() - 2 * n, "end": m.end() - 2 * n - 2} for n, m in found]
    spans = [at | span for at, span in zip(offsets, spans or [{}] * len(offsets), strict=True)]
    return {"text": re.sub(r"[][]", "", marked), "spans": spans, **fields}


def write(path, records):
    path.write_text("".join(json.dumps(r) + "\n" for r in records), encoding="utf-8")
    return path


def trained(folder, kind, records, **options):
    train_component(kind, write(folder / "train.jsonl", records), out=folder / "model", **options)
    return folder / "model"


def applied(model, records):
    out = model.parent / "out.jsonl"
    apply_component(model, write(model.parent / "in.jsonl", records), out=out)
    return [json.loads(line) for line in out.read_text(encoding="utf-8").splitlines()]


def reports(*stories):
    frames = (
        "Police [arrested] {0} in {1} after he [robbed] a {2}.",
        "{0} [robbed] a {2} in {1} and was [arrested].",
        "Officers in {1} [arrested] {0}, who had [robbed] the {2}.",
    )
    texts = [(story, frame.format(*story.split())) for story in stories for frame in frames]
    return [
        record(text, *({"cluster": story + verb} for verb in re.findall(r"\[(.*?)\]", text)))
        for story, text in texts
    ]


def partition(records):
    names = [span["cluster"] for r in records for span in r["spans"]]
    return [names.index(name) for name in names]


@pytest.fixture(scope="module")
def resolver(tmp_path_factory):
    stories = ("Adams Boston bank", "Baker Denver shop", "Clark Miami train", "Davis Austin museum")
    return trained(tmp_path_factory.mktemp("coreference"), "coreference", reports(*stories))


def test_reports_of_one_event_are_joined_and_like_events_kept_apart(resolver):
    gold = reports("Evans Dallas casino", "Foster Seattle pharmacy", "Green Chicago hotel")
    blind = [r | {"spans": [s | {"cluster": "x"} for s in r["spans"]]} for r in gold]
    assert partition(applied(resolver, blind)) == partition(gold)


@pytest.mark.parametrize("texts", [[""], ["It [fell]."], ["[ ]", "[!]", "No spans."]])
def test_coreference_answers_for_every_span_of_sparse_input(resolver, texts):
    found = applied(resolver, [record(text) for text in texts])
    assert [r["text"] for r in found] == [record(text)["text"] for text in texts]
    assert len(partition(found)) == "".join(texts).count("[")


def test_one_strong_pair_does_not_chain_two_clusters():
    pairs = [(0, 1, 0.9), (2, 3, 0.9), (1, 2, 0.8)]
    assert cluster(5, pairs, threshold=0.4) == [[0, 1], [2, 3], [4]]


def related(marked, **fields):
    return record(marked, {"label": "e1"}, {"label": "e2"}, **fields)


def test_relations_are_told_apart_with_their_direction(tmp_path):
    frames = {
        "The [{}] caused the [{}].": "Cause(e1,e2)",
        "The [{}] was caused by the [{}].": "Cause(e2,e1)",
    }
    nouns = [("storm", "flood"), ("spark", "fire"), ("virus", "fever")]
    records = [related(f.format(*n), relation=r) for f, r in frames.items() for n in nouns]
    model = trained(tmp_path, "relations", records)
    found = applied(model, [related(frame.format("leak", "delay")) for frame in frames])
    assert [r["relation"] for r in found] == list(frames.values())
    with pytest.raises(InputError, match=r"in\.jsonl:1: .*`e2`"):
        applied(model, [record("The [leak].", {"label": "e1"})])


def test_macro_f1_needs_the_direction_and_leaves_out_other():
    gold, found = (
        [Record("", fields={"relation": name}) for name in names.split()]
        for names in ("A(e1,e2) A(e1,e2) B Other", "A(e1,e2) A(e2,e1) B Other")
    )
    assert score_relations(gold, found)["macro-F1"] == 0.75


@pytest.fixture
def firms(tmp_path):
    (tmp_path / "firms.csv").write_text(FIRMS, encoding="utf-8")
    return tmp_path / "firms.csv"


LINKED = 8 * [
    record("[Mercury] signed two jazz singers.", {"link": "m1"}),
    record("[Mercury] recalled sedans with faulty engines.", {"link": "m2"}),
    record("[Orion] released jazz albums.", {"link": "o1"}),
    record("[Quicksilver] builds engines.", {"link": "m2"}),
    record("[Nobody] came.", {"link": None}),
]
UNLINKED = ("[Orion] sells sedans and engines.", "[Quicksilver] grew.", "[Zenith] shut.")


def links(model):
    return [r["spans"][0]["link"] for r in applied(model, map(record, UNLINKED))]


def test_linking_learns_context_and_new_names_and_keeps_its_table(tmp_path, firms):
    model = trained(tmp_path, "linking", LINKED, entities=firms)
    firms.unlink()
    assert links(model) == ["o2", "m2", None]


def test_the_neural_ranker_trains_and_loads_without_its_first_encoder(tmp_path, firms):
    transformers = pytest.importorskip("transformers")
    pytest.importorskip("torch").manual_seed(0)
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sorted(set(re.findall(r"\w+", FIRMS.lower())))]
    (encoder := tmp_path / "tiny").mkdir()
    (encoder / "vocab.txt").write_text("\n".join(words), encoding="utf-8")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=len(words) + 1, num_hidden_layers=1, **sizes)
    transformers.BertModel(config).save_pretrained(encoder)
    model = trained(tmp_path, "linking", LINKED, entities=firms, encoder=str(encoder))
    encoder.rename(tmp_path / "gone")
    assert links(model) == ["o2", "m2", None]
    assert load_component(model).bilinear.factors[:2].abs().sum() > 0


@pytest.mark.parametrize(
    ("kind", "records", "message"),
    [
        ("linking", [record("[Orion]", {"link": "zz"})], r"train\.jsonl:1: the link `zz`"),
        ("linking", [record("[Orion]")], r"train\.jsonl:1: .* `link`"),
        ("coreference", [record("It [fell].")], r"train\.jsonl:1: .* `cluster`"),
        ("coreference", reports("Adams Boston bank")[:1], "no two records share"),
        ("relations", [related("[a] [b]")], r"train\.jsonl:1: .* `relation`"),
    ],
)
def test_faulty_training_records_are_named(tmp_path, firms, kind, records, message):
    with pytest.raises(InputError, match=message):
        trained(tmp_path, kind, records, entities=firms if kind == "linking" else None)


def slot_linker(link, **components):
    plan = replace(load_plan("planecrash"), components=components)
    return Linker.for_slot(plan, replace(plan.slots[0], link=str(link)))


@pytest.mark.parametrize(
    ("name", "context", "latitude"),
    [
        ("Paris", "It came down near Paris on Monday.", 49),
        ("Paris", "It came down near Paris, Texas, on Monday.", 34),
        ("Paris", "It came down near Paris, Tenn., on Monday.", 36),
        ("Paris, Texas", "", 34),
        ("London", "Police in Ontario, Canada, shut a road in London.", 43),
    ],
)
def test_a_slot_links_to_the_gazetteer_by_context(name, context, latitude):
    assert round(slot_linker("gazetteer").link(name, context).latitude) == latitude


@pytest.mark.parametrize(
    ("name", "context", "identity"),
    [
        ("Mercury", "", "m1"),
        ("Mercury", "Mercury recalled its sedans.", "m2"),
        ("VI", "", "v1"),
        ("Vega Instrumnets", "", "v1"),
        ("Zenith", "Zenith makes telescopes.", None),
        (" ", "", None),
    ],
)
def test_a_slot_links_to_a_table_with_no_training(firms, name, context, identity):
    link = slot_linker(firms).link(name, context)
    assert (link and link.id) == identity


def test_a_slot_uses_a_trained_component_but_not_for_ids_that_changed(tmp_path, firms):
    model = str(trained(tmp_path, "linking", LINKED, entities=firms))
    assert slot_linker(firms).link("Quicksilver", "") is None
    assert slot_linker(firms, linking=model).link("Quicksilver", "").id == "m2"
    firms.write_text("id,name\nm2,Lyra\n", encoding="utf-8")
    assert slot_linker(firms, linking=model).link("Quicksilver", "") is None


def test_namesakes_that_nothing_tells_apart_are_not_linked(firms):
    firms.write_text("id,name\n1,Lyra\n2,Lyra\n", encoding="utf-8")
    assert slot_linker(firms).link("Lyra", "Lyra grew.") is None


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,title\n1,A\n", "no column `name`"),
        ("id,name\n1,A\n1,B\n", r"firms\.csv:3: two entities"),
        ("id,name,latitude\n1,A,95\n", r"firms\.csv:2: `95` is not a latitude"),
    ],
)
def test_a_faulty_entity_table_is_named(firms, table, message):
    firms.write_text(table, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        slot_linker(firms)


@pytest.mark.parametrize(
    "table",
    [
        'id,name,popularity,latitude,longitude\n1,Lyra,"12,900",-3.125,N/A\n',
        "ID;Name;Popularity;Latitude\n1;Lyra;12.900;\u22123,125\n",
    ],
)
def test_numbers_are_read_as_spreadsheets_write_them(firms, table):
    firms.write_text(table, encoding="utf-8")
    lyra = read_entities(firms).by_id["1"]
    assert (lyra.popularity, lyra.latitude, lyra.longitude) == (12900, -3.125, None)
