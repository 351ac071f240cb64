import json
import subprocess
import sys
from pathlib import Path

from typer.testing import CliRunner

from ielang.plan import Plan
from ietool.cli import app
from ietool.specs import load_plan


def ietool(*arguments):
    return CliRunner().invoke(app, arguments)


def test_compile_writes_the_plan_and_shows_the_stages(write):
    write("domains/floods.ie", 'key river : place\nslot dead : count\nevents "floods.csv"')
    result = ietool("compile")
    assert result.exit_code == 0
    assert 'table + corpus -> retrieve   mentioning "{river}"' in result.stdout
    assert "warning[W401]" in result.stderr
    written = Path(".ietool/plans/floods.json").read_bytes()
    assert Plan.from_json(written) == load_plan("domains/floods.ie")


def test_compile_reports_on_every_spec_and_checks_the_header(write):
    write("t.csv", "Floods since 1900\n\nRiver;Fatalites\nElbe;21\n")
    write("a.ie", 'events "t.csv"\nkey river : place\nslot fatalities : cuont')
    write("b.ie", "slot a : count")
    result = ietool("compile", "a.ie", "b.ie")
    assert result.exit_code == 1
    assert "a.ie:3:6" in result.stderr
    assert "did you mean `Fatalites`?" in result.stderr
    assert "did you mean `count`?" in result.stderr
    assert [path.name for path in Path(".ietool/plans").glob("*.json")] == ["b.json"]


def test_compile_prints_json(write):
    result = ietool("compile", "--json", str(write("a.ie", "\nslot a : cuont")))
    assert result.exit_code == 1
    assert json.loads(result.stdout) == [
        {
            "code": "E302",
            "severity": "error",
            "file": "a.ie",
            "line": 2,
            "column": 10,
            "end_line": 2,
            "end_column": 15,
            "message": "there is no type `cuont`",
            "remedy": "did you mean `count`?",
        }
    ]


def test_compile_imports_nothing_heavy(write):
    write("t.csv", "a\n1\n")
    write("a.ie", 'events "t.csv"\nslot a : count')
    command = [sys.executable, "-X", "importtime", "-m", "ietool", "compile"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "lark" in imported
    assert not imported & {"spacy", "numpy", "pandas", "sklearn", "networkx", "pygls"}


def test_fmt_keeps_a_windows_file_one(write):
    path = write("a.ie", "\ufeffslot  a:count\r\n")
    assert ietool("fmt", "--check", "a.ie").exit_code == 1
    assert b"a:count" in path.read_bytes()
    assert ietool("fmt", "a.ie").exit_code == 0
    assert path.read_bytes() == "\ufeffslot a : count\r\n".encode()
    assert ietool("fmt", "--check", "a.ie").exit_code == 0


def test_fmt_leaves_a_broken_spec_and_goes_on(write):
    broken, sound = write("a.ie", "slto  a:count"), write("b.ie", "slot  b:nope")
    result = ietool("fmt", "a.ie", "b.ie")
    assert result.exit_code == 1
    assert "E102" in result.stderr
    assert (broken.read_bytes(), sound.read_bytes()) == (b"slto  a:count", b"slot b : nope\n")


def test_explain():
    assert "slotdead : count" in ietool("explain", "e102").stdout
    assert "no diagnostic `E999`" in str(ietool("explain", "E999").exception)
