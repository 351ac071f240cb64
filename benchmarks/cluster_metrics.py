"""Checks B-cubed, MUC and CEAF-e against the reference scorer: `cluster_metrics.py DATA`."""

import json
import sys
from pathlib import Path

from ietool.evaluate.clusters import b_cubed, ceaf_e, muc

METRICS = {"bcub": b_cubed, "muc": muc, "ceafe": ceaf_e}
TOLERANCE = 1e-4


def main(data: Path) -> int:
    agreed = []
    for case in json.loads((data / "coref_scorer_cases" / "cases.json").read_bytes()):
        for name in sorted(METRICS.keys() & case["expected"].keys()):
            score, expected = METRICS[name](case["key"], case["response"]), case["expected"][name]
            agreed.append(all(abs(getattr(score, k) - v) <= TOLERANCE for k, v in expected.items()))
            if not agreed[-1]:
                print(f"{case['id']} {name}: {score}, expected {expected}")
    print(f"{sum(agreed)} of {len(agreed)} scores agree")
    return 0 if agreed and all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
