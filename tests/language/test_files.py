from pathlib import Path

import pytest

from ietool.specs import SpecError, compile_text, load_plan

EVERYTHING = (Path(__file__).parent / "fixtures/everything.ie").read_text(encoding="utf-8")


def test_a_spec_saved_on_windows_has_the_same_plan(write):
    clean = load_plan(write("a.ie", EVERYTHING))
    assert load_plan(write("a.ie", "\ufeff" + EVERYTHING.replace("\n", "\r\n"))) == clean


@pytest.mark.parametrize(
    ("written", "paths"),
    [
        (r'"data\new\table.csv"', ["data/new/table.csv"]),
        (r'"data\\new\\table.csv"', ["data/new/table.csv"]),
        (r'"news\"  # a folder', ["news"]),
        (r'"news\", "..\up\" { id "key" }', ["news", "../up"]),
    ],
)
def test_backslashes_separate_folders(written, paths, tmp_path):
    plan = compile_text(f"corpus {written}\nslot a : count", tmp_path / "a.ie")
    assert plan.corpus.paths == tuple(str((tmp_path / path).resolve()) for path in paths)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_named(encoding, write):
    with pytest.raises(SpecError, match="not UTF-8"):
        load_plan(write("a.ie", 'slot a : words "café"'.encode(encoding)))


def test_a_word_list_is_found_beside_the_module_that_names_it(write):
    write("lib/words.txt", "\ufeffknife\r\n\r\n  hunting rifle \r\nknife")
    write("lib/m.ie", 'type t = words from "words.txt"')
    plan = load_plan(write("a.ie", 'use "lib/m.ie"\nslot a : t'))
    assert plan.slots[0].type[0].parameters == {"words": ("knife", "hunting rifle")}


@pytest.mark.parametrize(
    "table",
    [
        'Ohio,OH,O.\n"Washington, D.C.",DC\n',
        '\ufeffOhio, OH, O.\r\n\r\n,,\r\n"Washington, D.C.",DC,\r\n',
        "sep=;\nOhio;OH;O.\nWashington, D.C.;DC",
        "State names\nOhio\tOH\tO.\nWashington, D.C.\tDC\n",
    ],
)
def test_alias_tables_as_people_save_them(table, write):
    write("names.csv", table)
    (slot,) = compile_text('slot a : place\naliases a from "names.csv"').slots
    assert slot.alias_pairs == (("Ohio", "OH"), ("Ohio", "O."), ("Washington, D.C.", "DC"))


@pytest.mark.parametrize("row", ['"Utah,UT', 'Utah,"UT'])
def test_an_open_quote_does_not_swallow_rows(row, write):
    write("names.csv", f"Ohio,OH\n{row}\nIowa,IA\n")
    with pytest.raises(SpecError, match="never closed"):
        compile_text('slot a : place\naliases a from "names.csv"')
