import csv
import datetime
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ietool.errors import InputError
from ietool.read.cells import join_cell
from ietool.read.dates import read_date
from ietool.read.events import read_events
from ietool.read.numbers import plain_numbers
from ietool.specs import compile_text

CASES = tomllib.loads((Path(__file__).parent / "fixtures/cells.toml").read_text(encoding="utf-8"))
seeded = settings(derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize("name", CASES)
def test_a_column(name, tmp_path):
    case = CASES[name]
    with (tmp_path / "table.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "value"), *enumerate(case["cells"])])
    spec = f'domain d\nevents "table.csv" {case.get("settings", "")}\ndocuments by event\n'
    plan = compile_text(f"{spec}slot value : {case['type']}\n", tmp_path / "spec.ie")
    if "error" in case:
        with pytest.raises(InputError, match=case["error"]):
            read_events(plan)
    else:
        assert [join_cell(e.cells.get("value", ())) for e in read_events(plan)] == case["read"]


@seeded
@given(
    st.dates(datetime.date(1000, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d/%m/%Y", "%A %d %B %Y"]),
)
def test_a_date_survives_its_spelling(date, spelling):
    assert read_date(date.strftime(spelling), "day_first") == date.isoformat()


@seeded
@given(st.integers(0, 10**12), st.sampled_from([",", ".", " ", "\u202f", "'"]))
def test_a_count_survives_its_separators(count, separator):
    assert plain_numbers(f"{count:,}".replace(",", separator), whole=True) == str(count)


@seeded
@given(st.text("0123456789٣²,./-: eETMarch+'", max_size=24))
def test_any_cell_is_read_or_refused(text):
    with suppress(InputError):
        assert read_date(iso := read_date(text)) == iso
    with suppress(InputError):
        assert any(map(str.isdecimal, plain_numbers(text))) == any(map(str.isdecimal, text))
