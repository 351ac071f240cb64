"""Measures relations learned by distant supervision, on google_re.

A snippet is scored only on the relation that its raters judged. Where they rejected the proposed
value, giving that value is an error and anything else is neither right nor wrong.
"""

import re
from collections import defaultdict

import sets
from ietool import api
from ietool.results import Tally
from ietool.text.words import fold

SPEC = sets.SPECS / "google_re.ie"


def same(relation: str, guess: str, value: str) -> bool:
    """`Rome, Italy` is Rome, and a full date gives its year. Otherwise the words must be equal."""
    if relation == "date_of_birth":
        return guess.startswith(value)
    one, other = (re.findall(r"\w+", fold(text.split(",")[0])) for text in (guess, value))
    return one == other


def main() -> None:
    parser = sets.arguments(__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--errors", action="store_true", help="list each snippet that is missed")
    options = parser.parse_args()
    data = options.data / "google_re"
    results = api.run(
        SPEC,
        events=data / "kb.csv",
        corpus=data / "corpus.jsonl.gz",
        out=options.work / "google_re",
        resources=api.Resources(cache=options.work / "cache"),
    )
    subjects = {
        row["id"] for row in sets.read_rows(data / "kb.csv") if row["split"] == options.split
    }
    tallies: dict[str, Tally] = defaultdict(Tally)
    for row in sets.read_rows(data / "judgments.csv"):
        if row["event"] in subjects:
            relation, supported = row["relation"], row["supported"] == "1"
            guesses = [str(answer.value) for answer in results[row["event"]].slots[relation]]
            hit = int(any(same(relation, guess, row["value"]) for guess in guesses))
            tallies[relation] += Tally(hit, len(guesses), 1) if supported else Tally(0, hit, 0)
            if options.errors and hit != supported:
                print(row["id"], "wanted" if supported else "rejected", row["value"], guesses)
    for relation, t in sorted(tallies.items()):
        print(f"{relation:15} P {t.precision:.3f}  R {t.recall:.3f}  F1 {t.f1:.3f}  of {t.known}")


if __name__ == "__main__":
    main()
