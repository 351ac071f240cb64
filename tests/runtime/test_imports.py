"""Loading LightGBM quickly must not cost a user's program any of it."""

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
