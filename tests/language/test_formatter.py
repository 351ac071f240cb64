from pathlib import Path

import pytest

from ielang.formatter import format_source
from ielang.source import Source

FIXTURE = (Path(__file__).parent / "fixtures/formatting.txt").read_text(encoding="utf-8")
CASES = dict(case.split("\n", 1) for case in FIXTURE.split("=== ")[1:])


@pytest.mark.parametrize("title", CASES)
def test_layout(title):
    written, expected = CASES[title].split("---\n")
    assert format_source(Source.of(written, "a.ie")) == expected.rstrip() + "\n"
