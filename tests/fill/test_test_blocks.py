"""`ietool test`."""

from pathlib import Path

import ietool.domains
import pytest
from typer.testing import CliRunner

from ietool.cli import app

DOMAINS = sorted(path.stem for path in Path(ietool.domains.__file__).parent.glob("*.ie"))
SPEC = """
slot dead : count
slot by : ORG
alias by : drop "Inc"
prefer dead : "killed" @
test "the block" {{
  text "It killed eight."
  {}
}}
"""


@pytest.fixture
def run_tests(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda spec: CliRunner().invoke(app, ["test", spec], catch_exceptions=False)


@pytest.mark.parametrize("domain", DOMAINS)
def test_the_blocks_of_a_bundled_domain_pass(run_tests, domain):
    result = run_tests(domain)
    assert result.exit_code == 0 and f"ok   {domain}" in result.output, result.output


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("expect dead = 8", 0, "1 passed, 0 failed"),
        ("expect by = none", 0, "1 passed, 0 failed"),
        ('expect alias by : "Acme Inc" <-> "Acme"', 0, "1 passed, 0 failed"),
        ("expect dead = 9", 1, "dead: expected 9, found 8"),
        ("expect dead = none", 1, "dead: expected none, found 8"),
        ('expect by = "Acme"', 1, "by: expected Acme, found none"),
        ('expect alias by : "Acme Ltd" <-> "Acme"', 1, "not names of one value"),
    ],
)
def test_a_block_passes_or_says_what_it_found(run_tests, line, status, message):
    Path("mine.ie").write_text(SPEC.format(line), encoding="utf-8")
    result = run_tests("mine.ie")
    assert result.exit_code == status and message in result.output
