import json
import re
from pathlib import Path
from textwrap import dedent

import pytest

from ielang.compiler import compile_spec
from ielang.diagnostics import Code
from ielang.explanations import manual
from ielang.grammar import keywords, statement_keywords
from ielang.mistakes import FORMS
from ielang.render import render
from ielang.source import Source
from ietool.specs import environment

ROOT = Path(__file__).parents[2]
BLOCKS = {
    f"{page.name}:{number}": dedent(block)
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))
    for number, block in enumerate(
        re.findall(r"^ *```ie\n(.*?)^ *```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL), 1
    )
}


@pytest.mark.parametrize("name", BLOCKS)
def test_every_spec_in_the_docs_compiles(name, tmp_path):
    compilation = compile_spec(Source.of(BLOCKS[name], tmp_path / "example.ie"), environment())
    errors = [error for error in compilation.errors if error.code != Code.MISSING_FILE]
    assert not errors, render(errors)


def test_the_page_of_diagnostics_is_up_to_date():
    page = (ROOT / "docs/diagnostics.md").read_text("utf-8")
    assert page == manual(), "run `ietool explain > docs/diagnostics.md`"


def test_every_statement_has_its_form():
    assert set(FORMS) == set(statement_keywords().values())


@pytest.mark.parametrize("keyword", sorted(keywords().values()))
def test_every_keyword_is_in_the_reference_and_highlighted(keyword):
    assert re.search(rf"\b{keyword}\b", (ROOT / "docs/language.md").read_text("utf-8"))
    grammar = json.loads((ROOT / "grammars/ie.tmLanguage.json").read_text("utf-8"))
    matches = [rule["match"] for rule in grammar["patterns"] if "match" in rule]
    assert any(re.match(pattern, f"{keyword} x") for pattern in matches)
