"""Triggers, entities and factuality, trained on a few model-written sentences."""

import json
import re
import shutil
import sys
from itertools import product

import pytest
from typer.testing import CliRunner

from ietool import api
from ietool.cli import app
from ietool.components import (
    Record,
    Span,
    apply_component,
    load_component,
    read_records,
    train_component,
    write_records,
)
from ietool.components.factuality import certainty
from ietool.components.tagging.text import tokenise
from ietool.errors import InputError
from ietool.specs import compile_text

SHIPS = "Aurora Meridian Halcyon Valiant Corsair Tempest Odyssey Zephyr Nautilus Triton".split()
SHIPS += ["Northern Star", "Silver Dawn", "Pacific Queen", "Golden Eagle"]
FRAMES = (
    "The ferry {} left the harbour at dawn.",
    "Sailors boarded the vessel {} on Monday.",
    "A tanker named {} was towed to port.",
)
OTHERS = [
    f"{person} {deed}."
    for person in ("Mary Jones", "The mayor", "Peter", "A spokesman in London")
    for deed in ("spoke to reporters", "opened the new school", "thanked Susan on Friday")
]
DEEDS = list(
    product(("The crew", "She", "Officials"), ("open", "close", "paint", "repair", "lock"))
)


def marked(text, label=None, **fields):
    """The span is what stands in brackets."""
    spans = [Span(text.index("["), text.index("]") - 1, label, fields)] if "[" in text else []
    return Record(re.sub(r"[][]", "", text), tuple(spans))


def saved(records, path):
    write_records(records, path)
    return path


def found(component, text):
    (record,) = component.predict([Record(text)])
    return [(text[span.start : span.end], span.label) for span in record.spans]


def ship_records():
    ships = [marked(frame.format(f"[{ship}]"), "SHIP") for frame in FRAMES for ship in SHIPS]
    return ships + [Record(text) for text in OTHERS]


def rated_records():
    forms = {"did [{}]": 3, "did not [{}]": -3, "may [{}]": 0.5, "failed to [{}]": -3}
    return [
        marked(f"{who} {form.format(verb)} the gate.", "EVENT", factuality=rating)
        for who, verb in DEEDS
        for form, rating in forms.items()
    ]


def ietool(*arguments):
    return CliRunner().invoke(app, ["component", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="module")
def ships(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ships")
    train = saved(ship_records(), folder / "train.jsonl")
    done = ietool("train", "entities", train, "--dev", train, "--out", folder / "model")
    assert "f1" in done.output
    return folder / "model"


@pytest.fixture(scope="module")
def rater(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rater")
    train_component("factuality", saved(rated_records(), folder / "t.jsonl"), out=folder / "model")
    return folder / "model"


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    """A tiny untrained BERT, whose short inputs force long sentences into several rows."""
    transformers = pytest.importorskip("transformers")
    pytest.importorskip("torch").manual_seed(0)
    folder = tmp_path_factory.mktemp("encoder")
    texts = " ".join(record.text for record in ship_records() + rated_records())
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    words += sorted(set(re.findall(r"\w+|\S", texts.lower())))
    (folder / "vocab.txt").write_text("\n".join(words), encoding="utf-8")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 12}
    config = transformers.BertConfig(
        vocab_size=len(words), num_hidden_layers=1, num_attention_heads=1, **sizes
    )
    transformers.BertModel(config).save_pretrained(folder)
    transformers.BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
    return folder


def test_apply_tags_unseen_names_and_ignores_gold_spans(ships, tmp_path):
    text = "🙂 The ferry Blue Horizon left the harbour."
    given = [Record(text, (Span(0, 1, "WRONG"),), {"id": "a", "x": 1}), Record(""), Record(" \n")]
    ietool("apply", ships, saved(given, tmp_path / "in.jsonl"), "--out", tmp_path / "out.jsonl")
    first, *blank = read_records(tmp_path / "out.jsonl")
    assert first == Record(text, (Span(12, 24, "SHIP"),), {"id": "a", "x": 1})
    assert blank == given[1:]
    assert found(load_component(ships), "") == []


def test_training_twice_gives_the_same_bytes_and_keeps_other_files(ships, tmp_path):
    again = shutil.copytree(ships, tmp_path / "again")
    (again / "notes.txt").write_text("mine", encoding="utf-8")
    train = ships.parent / "train.jsonl"
    train_component("entities", train, dev=train, out=again)
    assert (again / "component.json").read_bytes() == (ships / "component.json").read_bytes()
    assert (again / "notes.txt").exists()


def test_a_list_of_names_stands_in_for_labels(tmp_path):
    corpus = saved([Record(record.text) for record in ship_records()], tmp_path / "corpus.jsonl")
    names = tmp_path / "names.csv"
    names.write_text("name,label\n" + "".join(f"{s},SHIP\n" for s in SHIPS[::2]), encoding="utf-8")
    tagger = train_component("entities", corpus, entities=names, out=tmp_path / "m").component
    assert found(tagger, FRAMES[0].format("Meridian")) == [("Meridian", "SHIP")]
    assert found(tagger, FRAMES[1].format("Endeavour")) == [("Endeavour", "SHIP")]
    assert found(tagger, "Mary Jones thanked Susan.") == []


def test_a_column_of_the_events_table_teaches_from_a_folder_of_texts(tmp_path):
    (corpus := tmp_path / "news").mkdir()
    (corpus / "a.txt").write_text("The ferry Aurora sank. Why is unknown.", encoding="utf-8")
    (table := tmp_path / "e.csv").write_text("id,Ship\n1,Aurora\n2,unknown\n", encoding="utf-8")
    with pytest.raises(InputError, match="--column"):
        train_component("entities", corpus, entities=table, out=tmp_path / "m")
    ietool(
        "train",
        "entities",
        corpus,
        "--entities",
        table,
        "--column",
        "ship",
        "--out",
        tmp_path / "m",
    )
    assert found(load_component(tmp_path / "m"), "Aurora is unknown.") == [("Aurora", "ENTITY")]


def test_seed_words_stand_in_for_labels(tmp_path):
    texts = [
        f"The {it} {fell} at dawn." for it in ("wall", "roof") for fell in ("collapsed", "fell")
    ]
    corpus = saved(map(Record, texts + OTHERS), tmp_path / "corpus.jsonl")
    (seeds := tmp_path / "seeds.txt").write_text("collapse\n", encoding="utf-8")
    train_component("triggers", corpus, entities=seeds, out=tmp_path / "m")
    assert found(load_component(tmp_path / "m"), "It is collapsing.") == [("collapsing", "EVENT")]


def test_a_spec_fills_a_slot_of_a_tagged_type(ships, tmp_path):
    names = [*SHIPS, "Blue Horizon"]
    rows = [f"e{n},{ship},train" for n, ship in enumerate(SHIPS)] + [f"e{len(SHIPS)},,test"]
    (tmp_path / "e.csv").write_text("\n".join(["id,ship,split", *rows]), encoding="utf-8")
    documents = [
        Record(f"{FRAMES[n % 2].format(s)} {OTHERS[n % 12]}", fields={"id": n, "event": f"e{n}"})
        for n, s in enumerate(names)
    ]
    saved(documents, tmp_path / "c.jsonl")
    spec = 'domain ships\nevents "e.csv"\ncorpus "c.jsonl"\ndocuments by event\n'
    plan = compile_text(f'{spec}slot ship : tagged("{ships.as_posix()}")\n', tmp_path / "s.ie")
    api.run(
        plan, out=tmp_path / "out", resources=api.Resources(cache=tmp_path / "cache", workers=1)
    )
    assert "Blue Horizon" in (tmp_path / "out/events.csv").read_text(encoding="utf-8")


def test_factuality_is_learned_and_other_fields_stay(rater, tmp_path):
    given = [
        marked(f"They {form} the door.", "E", factuality=0, x=1)
        for form in ("did [shut]", "did not [shut]")
    ]
    given += [marked("A[ ]space."), Record("No span.")]
    apply_component(rater, saved(given, tmp_path / "in.jsonl"), out=tmp_path / "out.jsonl")
    did, did_not, space = (s for r in read_records(tmp_path / "out.jsonl") for s in r.spans)
    assert did.fields["factuality"] > 1 > -1 > did_not.fields["factuality"]
    assert (did.label, did.fields["x"]) == ("E", 1)
    assert -3 <= space.fields["factuality"] <= 3


def test_a_trained_component_rates_the_verb_over_a_value(rater):
    texts = ("She did open 40 gates.", "She did not open 40 gates.")
    did, did_not = certainty([(t, t.index("40"), t.index("40") + 2) for t in texts], rater)
    assert did > 1 > -1 > did_not


def test_the_neural_tagger_survives_the_loss_of_its_encoder(encoder, tmp_path):
    copy, train = shutil.copytree(encoder, tmp_path / "e"), saved(ship_records(), tmp_path / "t")
    train_component("entities", train, out=tmp_path / "m", encoder=str(copy))
    shutil.rmtree(copy)
    tagger, text = load_component(tmp_path / "m"), "The ferry Aurora left the harbour at dawn."
    assert found(tagger, text) == [("Aurora", "SHIP")]
    tokens = tokenise([Record(text * 3)])
    assert (tagger.recurrent.encoder.token_vectors(tokens).any(1) == (tokens.passage == 0)).all()
    assert {f.suffix for f in (tmp_path / "m").rglob("*.*")} <= {
        ".json",
        ".npz",
        ".safetensors",
        ".txt",
    }


def test_the_neural_regressor_learns(encoder, tmp_path, monkeypatch):
    # An encoder that was never trained needs longer steps than a pretrained one.
    for rate in ("_OUTPUT_RATE", "_TOP_RATE"):
        monkeypatch.setattr(f"ietool.components.factuality.tuned.{rate}", 1e-2)
    train = saved(rated_records(), tmp_path / "t")
    trained = train_component(
        "factuality", train, dev=train, out=tmp_path / "m", encoder=str(encoder), epochs=60
    )
    assert trained.scores["r"] > 0.9 and trained.scores["mae"] < 0.6
    assert load_component(tmp_path / "m").predict(rated_records()) == trained.component.predict(
        rated_records()
    )


def test_a_neural_command_ends_quietly(encoder, project):
    train = saved(rated_records(), project.folder / "t")
    options = ("--out", "m", "--encoder", encoder, "--epochs", "1")
    status, printed = project.command("component", "train", "factuality", train, *options)
    assert (status, printed.splitlines()[-1]) == (0, "Wrote m")


def test_a_missing_extra_is_explained(ships, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    for name in ("encoder", "tagging.recurrent"):
        monkeypatch.delitem(sys.modules, f"ietool.components.{name}", raising=False)
    with pytest.raises(InputError, match=r"ietool\[neural\]"):
        train_component("entities", ships.parent / "train.jsonl", out=tmp_path / "m", neural=True)


@pytest.mark.parametrize(
    ("kind", "records", "problem"),
    [
        ("triggers", [], "no records"),
        ("triggers", [Record("It fell.")], "no record has a span"),
        ("triggers", [Record("")], "no record has a span"),
        ("factuality", [marked("It [fell].", factuality=4)], r"t.jsonl:1: .* from -3 to 3"),
    ],
)
def test_records_that_teach_nothing_are_refused(tmp_path, kind, records, problem):
    with pytest.raises(InputError, match=problem):
        train_component(kind, saved(records, tmp_path / "t.jsonl"), out=tmp_path / "m")
    assert not (tmp_path / "m").exists()


def test_a_wrong_damaged_or_future_folder_is_refused(ships, tmp_path):
    folder = shutil.copytree(ships, tmp_path / "m")
    with pytest.raises(InputError, match="no trained component"):
        load_component(tmp_path)
    with pytest.raises(InputError, match="`entities` component"):
        certainty([("It fell.", 3, 7)], folder)
    (folder / "full.npz").write_bytes(b"cut")
    with pytest.raises(InputError, match="damaged"):
        load_component(folder)
    (folder / "component.json").write_text(json.dumps({"format": 99}), encoding="utf-8")
    with pytest.raises(InputError, match="upgrade"):
        load_component(folder)


def test_apply_never_replaces_its_input(ships):
    with pytest.raises(InputError, match="replace the input"):
        apply_component(ships, ships.parent / "train.jsonl", out=ships.parent / "train.jsonl")
