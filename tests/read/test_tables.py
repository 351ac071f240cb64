import datetime
import gzip
import zipfile
from dataclasses import replace

import pytest
import xlsxwriter

from ielang.plan import TableSource
from ietool.errors import InputError
from ietool.read import limits
from ietool.read.events import read_events
from ietool.read.tables import read_header, read_table
from ietool.specs import compile_text

SPEC = """domain d
documents mentioning "Flight {flight_number}"
key flight_number : code
slot day : date
slot site : place
slot dead : count
"""
CLEAN = "flight_number,day,site,dead\n967,2015-03-24,Łódź,1200\n12,2012-04-03,Oslo,\n"
SAME = {
    "semicolons.csv": CLEAN.replace(",", ";").replace("1200", "1.200"),
    "tabs.tsv": CLEAN.replace(",", "\t"),
    "bars.txt": CLEAN.replace(",", "|"),
    "windows.csv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old_mac.csv": CLEAN.replace("\n", "\r"),
    "title.csv": "Crashes, by day,,,\nExported:,2024-01-05\n\n" + CLEAN + ",,,\n\n",
    "footer.csv": CLEAN + "-,-,-,-\nTotal,,,1200\nSource: the ministry\n",
    "wide.csv": CLEAN.replace("1200", "１，２００"),
    "hint.csv": "sep=;\n" + CLEAN.replace(",", ";"),
    "joined.csv": CLEAN.replace("12,2012", "flight_number,day,site,dead\n12,2012"),
    "typed.csv": "Notes, Flight Number ,DAY,Site,Dead\n"
    f'{"x" * 200_000}, Flight 967,24 March 2015, Łódź, "1,200"\n,flight12,"Apr 3, 2012",Oslo,N/A',
    "lines.jsonl": '{"flight_number": 967, "day": "2015-03-24", "site": ["Łódź"], "dead": 1200.0}\n'
    '\n{"flight_number": "12", "day": "2012-04-03", "site": "Oslo", "dead": null}\n',
    "array.json": '[{"flight_number": 967, "day": "2015-03-24", "site": "Łódź", "dead": 1200},'
    '{"flight_number": 12, "day": "2012-04-03", "site": "Oslo"}]',
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", spec=SPEC, keys_only=False, **settings):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        plan = replace(compile_text(spec), events=TableSource(str(path), **settings))
        return [replace(event, place="") for event in read_events(plan, keys_only=keys_only)]

    return read


def test_early_day_numbers_are_no_years(read):
    rows = "flight_number,day,site,dead\n1,{}\n2,{}\n3,2015\n"
    assert read(rows.format(3544, 9750.5)) == read(rows.format("1909-09-13", "1926-09-10"))


def test_typed_text_does_not_settle_a_spreadsheets_numbers(read):
    spec = "domain d\ndocuments by id\nslot cost : money\nslot depth : quantity(m)"
    with pytest.raises(InputError, match=r"`1\.002` is ambiguous"):
        read("id;cost;depth\na;$1.5 billion;1.002\n", spec=spec)
    (event,) = read("id;cost;depth\na;1.5;1.002\n", spec=spec)
    assert event.cells["depth"] == (("1.002",),)


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        ("8.2", "8200000"),
        ('"$1,200"', "$1200000000"),
        ("about .5", "about 500000"),
        ("10-20", "10000000-20000000"),
        ("$3 billion", "$3 billion"),
        ("8200000 USD", "8200000 USD"),
    ],
)
def test_a_column_of_millions(read, cell, meant):
    spec = "domain d\ndocuments by id\nslot scale : money { scale 1000000 }"
    assert read(f"id,scale\na,{cell}\n", spec=spec)[0].cells["scale"] == ((meant,),)


def test_a_clean_table(read):
    oslo, lodz = read(CLEAN)
    assert (lodz.id, lodz.keys) == ("967", {"flight_number": "967"})
    assert lodz.cells == {"day": (("2015-03-24",),), "site": (("Łódź",),), "dead": (("1200",),)}
    assert "dead" not in oslo.cells


@pytest.mark.parametrize("name", SAME)
def test_an_ordinary_file_reads_like_a_clean_one(name, read):
    assert read(SAME[name], name) == read(CLEAN)


def test_a_workbook_with_a_cover_sheet_and_a_title(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx", {"default_date_format": "d/m/yy"}) as workbook:
        workbook.add_worksheet("About").write(0, 0, "Compiled in March")
        sheet = workbook.add_worksheet("Data")
        sheet.write(0, 1, "Crashes")
        sheet.write_row(2, 1, ["Flight number", "Day", "Site", "Dead", "Cost"])
        sheet.write_row(3, 1, [967, datetime.date(2015, 3, 24), "Łódź", 1200, 1.234])
        sheet.write_row(4, 1, [12, datetime.datetime(2012, 4, 3, 9), "Oslo"])
    assert read(None, "t.xlsx") == read(CLEAN)
    assert read(None, "t.xlsx", SPEC + "slot cost : money")[1].cells["cost"] == (("1.234",),)
    with pytest.raises(InputError, match="did you mean `Data`"):
        read(None, "t.xlsx", sheet="Datta")


def test_a_cell_merged_over_two_rows_stands_in_both(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.merge_range("A1:D2", "Crashes")
        sheet.write_row(2, 0, ["flight_number", "day", "site", "dead"])
        sheet.write_column(3, 0, [967, 12, 5])
        sheet.merge_range("C4:C5", "Oslo")
    assert read(None, "t.xlsx") == read("flight_number,day,site,dead\n967,,Oslo\n12,,Oslo\n5\n")


@pytest.mark.parametrize(("spanned", "last"), [(2, ""), (9, "Rome")], ids=["right", "too long"])
def test_an_ods_cell_merged_over_two_rows_stands_in_both(read, tmp_path, spanned, last):
    def cell(text, more=""):
        opening = f'<table:table-cell office:value-type="string" {more}>'
        return f"{opening}<text:p>{text}</text:p></table:table-cell>"

    gap = '<table:table-cell table:number-columns-repeated="2"/>'
    rows = [
        "".join(map(cell, ["flight_number", "day", "dead", "site"])),
        cell(967) + gap + cell("Oslo", f'table:number-rows-spanned="{spanned}"'),
        cell(12) + gap + "<table:covered-table-cell/>",
        cell(5) + gap + cell(last) * bool(last),
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="Data">'
            f'<table:table-row table:number-rows-repeated="3">{gap}</table:table-row>'
            + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
            + "</table:table></office:document-content>",
        )
    clean = f"flight_number,day,site,dead\n967,,Oslo\n12,,Oslo\n5,,{last}\n"
    assert read(None, "t.ods") == read(clean)


def test_the_apostrophe_before_a_formula_is_no_part_of_the_value(read):
    (event,) = read("flight_number,day,site,dead\n967,,'@home,\n")
    assert event.cells["site"] == (("@home",),)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the table is empty"),
        ("flight_number,day,site,dead\n", "a header but no rows"),
        (CLEAN.replace("dead", "deed"), "(?s)no column `dead`.*did you mean `deed`"),
        (CLEAN.replace("Oslo,", "Oslo, Norway,3"), "table.csv:3: the row has 5 cells"),
        (CLEAN.replace("Oslo", '"Oslo'), "table.csv:3: the row's quotation marks"),
        (CLEAN + "Flight 967,,,\n", "table.csv:4: .*`967` with line 2"),
        ("id,flight_number,day,site,dead\na,1,,,\na,2,,,\n", "csv:3: the id `a` is .* line 2"),
        ("split,flight_number,day,site,dead\ntrian,1,,,\n", "`trian` is not a split"),
        ("flight_number,day,site,dead,dead\n1,,,2,3\n", "columns 4 and 5 are both named"),
        (CLEAN.encode("cp1250"), r'(?s)table.csv:2: this is not UTF-8.*encoding "cp1252"'),
        (CLEAN.encode("utf-16"), 'encoding "utf-16"'),
        (None, "no such file"),
    ],
)
def test_a_fault_is_named(content, message, read):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("name", ["t.xlsx", "t.csv.gz", "t.jsonl", "t.json"])
def test_a_file_that_is_not_what_it_says(name, read):
    with pytest.raises(InputError, match=name):
        read(CLEAN, name)


@pytest.mark.parametrize("encoding", ["cp1250", "utf-16"])
def test_the_spec_names_an_encoding(encoding, read):
    assert read(CLEAN.encode(encoding), encoding=encoding) == read(CLEAN)


def test_splits_and_blanks_that_mean_none(read):
    spec = "domain d\ndocuments by event\nslot arms : many phrase { blank means none }"
    one, two = read("Event,Split,arms\n1.0,TRAIN,\n2,,gun ~ pistol | knife\n", spec=spec)
    assert (one.id, one.split, one.cells) == ("1", "train", {"arms": ()})
    assert (two.split, two.cells["arms"]) == (None, (("gun", "pistol"), ("knife",)))


@pytest.mark.parametrize(
    ("known", "blank", "says_none"),
    [("", "", False), ("train", "", False), ("train", "test", False), ("test", "test", True)],
)
def test_a_row_with_no_value_is_new_unless_its_split_has_values(read, known, blank, says_none):
    spec = "domain d\ndocuments by event\nslot arms, by : phrase { blank means none }"
    one, two = read(f"event,split,arms,by\n1,{known},gun,\n2,{blank},,\n", spec=spec)
    assert one.cells == {"arms": (("gun",),), "by": ()}
    assert two.cells == ({"arms": (), "by": ()} if says_none else {})


def test_keys_alone_are_enough_to_extract(read):
    (event,) = read("flight_number,dead\nFlight 7,3.5\n", keys_only=True)
    assert (event.keys, event.cells) == ({"flight_number": "7"}, {})


def test_an_id_outlives_an_edit_and_a_new_order(read):
    spec = "domain d\ndocuments listed in files\nslot dead : count"
    before = {e.listed: e.id for e in read("files,dead\na.txt,1\nb.txt,\n", spec=spec)}
    assert before == {e.listed: e.id for e in read("files,dead\nb.txt,2\na.txt,1\n", spec=spec)}
    assert len(set(before.values())) == 2


def test_a_header_is_found_with_no_hint_and_rows_know_their_lines(tmp_path):
    (path := tmp_path / "t.csv").write_text('Report\n\na;b;c\n1;"x\ny";3\n4;5;6\n', "utf-8")
    assert read_header(TableSource(str(path))) == ("a", "b", "c")
    assert [row.line for row in read_table(TableSource(str(path))).rows] == [4, 6]


def test_a_table_over_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_BYTES", 50)
    with pytest.raises(InputError, match="over the limit of 50 bytes"):
        read(CLEAN)
