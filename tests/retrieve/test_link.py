import json

import pytest

from ietool.errors import InputError
from ietool.read.events import read_events
from ietool.retrieve.index import Index
from ietool.retrieve.link import link
from ietool.specs import compile_text

FLIGHTS = 'key number : code\ndocuments mentioning "Flight {number}"'
STORY = (
    "A cargo plane crashed near the river on Tuesday, killing 8 people, officials said. "
    "Rescuers searched the wreckage through the night, and the cause is not yet known."
)


@pytest.fixture
def cases(tmp_path):
    def cases(spec, table, documents, without=None, **options):
        records = (
            {"id": name} | (document if isinstance(document, dict) else {"text": document})
            for name, document in documents.items()
        )
        (tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, records)), "utf-8")
        (tmp_path / "table.csv").write_text(table, "utf-8")
        head = 'domain d\nevents "table.csv"\ncorpus "news.jsonl"\nslot dead : count\n'
        plan = compile_text(head + spec, tmp_path / "spec.ie")
        with Index.open(tmp_path / "cache", plan.corpus) as index:
            events = read_events(plan, keys_only=True)
            found = link(plan, [e for e in events if e.id != without], index, **options)
            return {case.event.id: case.excerpts for case in found}

    return cases


def ids(cases):
    return {name: [excerpt.document.id for excerpt in found] for name, found in cases.items()}


def passages(excerpt):
    text = excerpt.document.text
    ranges = [(0, len(text))] if excerpt.ranges is None else excerpt.ranges
    return [text[start:end].strip() for start, end in ranges]


def test_by_a_field_oldest_first(cases):
    documents = {
        "a": {"text": "A", "Event": 1, "date": "2015-03-25"},
        "b": {"text": "B", "Event": ["1", 2], "date": "2015-03-24"},
    }
    found = cases("documents by event", "id\n1\n2\n3\n", documents)
    assert ids(found) == {"1": ["b", "a"], "2": ["b"], "3": []}
    with pytest.raises(InputError, match="did you mean `Event`"):
        cases("documents by evnt", "id\n1\n", documents)


@pytest.mark.parametrize("number", ["1492", '"1,492"', "1.492", "1 492", "1’492"])
def test_a_code_that_a_spreadsheet_wrote_as_a_number(cases, number):
    documents = {"a": "Flight 1492 fell.", "b": "Flight 492 is late."}
    assert ids(cases(FLIGHTS, f"id,number\nx,{number}\n", documents)) == {"x": ["a"]}


def test_a_code_with_a_point_is_still_sought_as_written(cases):
    assert ids(cases(FLIGHTS, "id,number\nx,2.301\n", {"a": "Flight 2.301"})) == {"x": ["a"]}


def test_an_id_that_a_spreadsheet_wrote_as_a_number(cases):
    documents = {"a": {"text": "A", "event": 1492}, "b": {"text": "B", "event": 2301}}
    table = 'id,dead\n"1,492",1\n2.301,2\n2301,3\n'
    found = cases("documents by event", table, documents)
    assert ids(found) == {"1,492": ["a"], "2.301": [], "2301": ["b"]}
    other_split = cases("documents by event", table, documents, without="2301")
    assert ids(other_split) == {"1,492": ["a"], "2.301": []}


def test_a_person_whose_surname_stands_first(cases):
    documents = {"a": "Ann Lee was hurt.", "b": "Ann Leeds was not."}
    assert ids(cases("key who : PERSON", 'id,who\n1,"Lee, Ann"\n', documents)) == {"1": ["a"]}


def test_a_time_in_its_usual_spellings(cases):
    texts = ["at 9:15 p.m.", "at 9.15pm", "2115 GMT", "21:15:07", "at 9:15 a.m.", "in 2115"]
    found = cases("key at : time", "id,at\n1,21:15:00\n", dict(zip("abcdef", texts, strict=True)))
    assert ids(found) == {"1": ["a", "b", "c", "d"]}


def test_by_file_name(cases):
    found = cases("documents by id", "id\ne1\n", {"e1.txt": "A", "e1/b.txt": "B", "e2.txt": "C"})
    assert ids(found) == {"e1": ["e1.txt", "e1/b.txt"]}


def test_listed_in_a_column(cases):
    spec = "documents listed in files"
    documents = {"a.txt": "A", "2015/b.txt": "B", "c": {"text": "C", "url": "https://x.org/c"}}
    table = "id,files\n1,news\\a.txt | b\n2,a.txt; https://x.org/c\n3,\n"
    expected = {"1": ["2015/b.txt", "a.txt"], "2": ["a.txt", "c"], "3": []}
    assert ids(cases(spec, table, documents)) == expected
    with pytest.raises(InputError, match=r"(?s)table.csv:2: .*`aa.txt`.*did you mean `a.txt`"):
        cases(spec, "id,files\n1,aa.txt\n", documents)


def test_and_any_blank_keys_and_a_window(cases):
    spec = """key town, victims, street : phrase
    key day : date
    documents mentioning town and any(victims, street) within 7 days after day"""
    table = "id,town,victims,street,day\n1,Ely,Ann | Bo,,2015-03-24\n2,Ely,,,\n3,Ely,Bo,,2015-04\n"
    documents = {
        "in": {"text": "Bo of Ely was hurt.", "date": "2015-03-31"},
        "late": {"text": "Ely mourns Ann and Bo.", "date": "2015-05-07"},
        "early": {"text": "Ann moved to Ely.", "date": "2015-03-23"},
        "undated": {"title": "Ely", "text": "Ann spoke."},
        "town alone": "Ely is flat.",
    }
    assert ids(cases(spec, table, documents)) == {"1": ["undated", "in"], "2": [], "3": ["late"]}


def test_other_names_and_spellings_of_a_date(cases):
    spec = "key firm : ORG\nkey day : date\ndocuments mentioning firm and day"
    documents = {"a": "TWA, July 17th, 1996", "b": "17 Jul 1996: Trans World", "c": "TWA, 1996"}
    table = "id,firm,day\n1,Trans World,1996-07-17\n"
    found = cases(spec, table, documents, names=lambda column, value: ["TWA"])
    assert ids(found) == {"1": ["a", "b"]}


def test_passages_go_to_the_nearest_key(cases):
    first = "Flight 1 fell in St. Louis. Mr. Roe saw it. Eight died."
    second = "Flight 2 fell too. Nine died.\n\nIt was old."
    text = f"{first} {second}\n\nRain fell. Flight 1 lost 8; Flight 2 lost 9."
    document = {"title": "Łódź mourns Flight 2", "text": text}
    found = cases(FLIGHTS, "id,number\na,1\nb,2\nc,2\n", {"d": document})
    (a,), (b,), (c,) = found.values()
    assert passages(a) == [first, "Rain fell. Flight 1 lost 8;"]
    assert passages(b) == passages(c) == [second, "Flight 2 lost 9."]
    assert (a.title, b.title) == (False, True)


def test_a_sentence_about_both_goes_to_both(cases):
    text = "Flight 1 and Flight 2 collided. Many died."
    found = cases(FLIGHTS, "number\n1\n2\n", {"d": text})
    assert [passages(excerpt) for (excerpt,) in found.values()] == [[text], [text]]


def test_a_shared_key_does_not_claim_passages(cases):
    spec = "key town, victim : phrase\ndocuments mentioning town and victim"
    text = "Ann was hurt. Ely police came. Bo was hurt in Ely."
    found = cases(spec, "id,town,victim\n1,Ely,Ann\n2,Ely,Bo\n", {"d": text})
    assert passages(found["2"][0]) == ["Bo was hurt in Ely."]


@pytest.mark.parametrize(
    ("other", "kept"),
    [
        ({"text": STORY}, ["a"]),
        ({"text": STORY.upper().replace(" ", "\n"), "title": "8 die in crash"}, ["a"]),
        ({"text": f"Plane down\n\nBy Jo Roe\nLIMA (AP) — {STORY}\n© 2015 The Post"}, ["a"]),
        ({"text": f"{STORY} The pilot was Ann Roe."}, ["b"]),
        ({"text": STORY.replace("8", "9")}, ["a", "b"]),
        ({"text": f"{STORY} Two more are missing."}, ["a", "b"]),
        ({"text": STORY, "title": "Toll rises to 12"}, ["a", "b"]),
        ({"text": STORY.replace("river", "airport")}, ["a", "b"]),
    ],
)
def test_a_wire_story_votes_once_and_an_update_is_kept(other, kept, cases):
    documents = {"b": other | {"event": 1}, "a": {"text": STORY, "event": 1}}
    assert ids(cases("documents by event", "id\n1\n", documents)) == {"1": kept}
