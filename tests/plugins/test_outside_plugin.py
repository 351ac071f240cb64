"""A plugin from outside the package, found through its entry point."""

import os
from pathlib import Path

from ietool import Results

PLUGIN = Path(__file__).parent / "outside" / "ietool_tally.py"
SPEC = """\
domain storm
events "storms.csv"
corpus "storms.log"

key name : phrase(longest: 1)
slot grade : roman

features word_before
model memory
aggregate last(confidence: 0.75)
"""


def test_a_spec_uses_all_five_kinds(project):
    info = project.folder / "site" / "ietool_tally-1.0.dist-info"
    info.mkdir(parents=True)
    project.write(info / "METADATA", "Metadata-Version: 2.1\nName: ietool-tally\nVersion: 1.0\n")
    project.write(info / "entry_points.txt", "[ietool]\ntally = ietool_tally\n")
    project.write(info.parent / PLUGIN.name, PLUGIN.read_text(encoding="utf-8"))
    project.write("storm.ie", SPEC)
    project.write("storms.csv", "id,split,name,grade\na,train,Ada,III\nb,test,Bea,IV\n")
    project.write(
        "storms.log",
        "one: Ada reached grade III in zone II.\n"
        "two: Bea went from grade II to grade IV in zone V.\n",
    )
    assert project.command("run", "storm.ie")[0] == 1

    path = os.pathsep.join(filter(None, [str(info.parent), os.environ.get("PYTHONPATH")]))
    status, printed = project.command("run", "storm.ie", PYTHONPATH=path)
    assert status == 0, printed
    [answer] = Results.open(project.folder / "out" / "storm")["b"].slots["grade"]
    assert (answer.value, answer.confidence, answer.evidence[0].text) == (4, 0.75, "IV")


def test_the_manual_shows_this_plugin():
    manual = Path(__file__).parents[2] / "docs" / "plugins.md"
    assert PLUGIN.read_text(encoding="utf-8") in manual.read_text(encoding="utf-8")
