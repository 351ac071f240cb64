"""Slow libraries are loaded only as far as needed, and a user's program still gets them whole."""

import subprocess
import sys

PROGRAM = """
import sys
import numpy as np
from ietool.fill import forest

table = np.random.default_rng(0).random((200, 3)) * [0, 1, 1]
right = table[:, 2] > 0.5
[(_, before)] = forest.grow_forests([(table, right, table)], 5, threads=1)
assert before[right].mean() > before[~right].mean()
assert not {"sklearn", "pandas"} & sys.modules.keys()

import lightgbm
assert lightgbm.LGBMClassifier(verbose=-1).fit(table, right).score(table, right) > 0.9
assert (forest.grow_forests([(table, right, table)], 5, threads=1)[0][1] == before).all()
"""


def test_forests_grow_without_scikit_learn_and_leave_its_adapter_working():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_finding_events_and_drafting_do_not_wait_for_spacy(project):
    project.run()
    data, prelude = ("--corpus", "news.jsonl"), "import sys; sys.modules['spacy'] = None"
    for command in (("extract", "out", "--out", "found"), ("init", "q", "--events", "events.csv")):
        status, printed = project.command(*command, *data, prelude=prelude)
        assert status == 0, printed
