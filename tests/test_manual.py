"""The commands and programs in the manual run as written."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.sax.saxutils import escape

import ietool

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "domains/planecrash"


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)


def execute(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"capture_output": True, "text": True, "env": {**os.environ, "PATH": path}}
    done = subprocess.run(command, cwd=folder, check=False, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def write_export(path):
    """Twelve of the sample's rows as Wikipedia pages. One infobox lacks its toll."""
    with (SAMPLE / "events.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))[:12]
    pages = []
    for number, row in enumerate(rows):
        box = (
            f"| operator = [[{row['operator']}]]\n| fatalities = {row['fatalities'] * bool(number)}"
        )
        prose = (
            f"The jet, operated by [[{row['operator']}]], crashed with {row['crew']} crew. "
            f"The crash killed {row['fatalities']} people.<ref>A report.</ref>"
        )
        text = escape(f"{{{{Infobox aircraft occurrence\n{box}\n}}}}\n{prose}")
        pages.append(
            f"<page><title>{row['id']}</title><ns>0</ns><revision><text>{text}</text></revision></page>"
        )
    path.write_text(f"<mediawiki>{''.join(pages)}</mediawiki>", encoding="utf-8")
    return rows[0]


def test_the_tutorial_runs(tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "domains/planecrash")
    unfinished = write_export(tmp_path / "export.xml")
    specs = iter(["crashes.ie", "better.ie"])
    for language, code in blocks("docs/tutorial.md"):
        if language == "ie":
            (tmp_path / next(specs)).write_text(code, encoding="utf-8")
        else:
            execute(
                ["sh", "-ec", code] if language == "sh" else [sys.executable, "-c", code], tmp_path
            )

    (survivors,) = ietool.Results.open(tmp_path / "out/better")["armavia-967"].slots["survivors"]
    assert survivors.value == 0
    (toll,) = ietool.Results.open(tmp_path / "out/wiki")[unfinished["id"]].slots["fatalities"]
    assert (toll.value, toll.source) == (int(unfinished["fatalities"]), "text")


def test_the_programs_on_the_api_page_run(tmp_path):
    program = "\n".join(code for language, code in blocks("docs/api.md") if language == "python")
    score, operator, filled = execute([sys.executable, "-c", program], tmp_path).splitlines()
    assert 0 < float(score) <= 1
    assert operator == "Armavia"
    assert filled.startswith("44 [") and "Oslo" in filled


def test_every_link_between_pages_leads_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
