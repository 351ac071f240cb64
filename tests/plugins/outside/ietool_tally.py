import numpy as np

from ielang.catalogue import Descriptor, Parameter
from ietool.features.protocol import FeatureGroup, feature
from ietool.fill.protocol import Aggregator, Option
from ietool.models.protocol import Model
from ietool.plugins import hookimpl
from ietool.read.formats import Record
from ietool.values.protocol import Candidate, Closeness, Value, ValueType

NUMERALS = {"ii": 2, "iii": 3, "iv": 4, "v": 5}


class Roman(ValueType):
    def __init__(self, setting):
        pass

    def read(self, text):
        number = NUMERALS.get(text.lower())
        return number and Value(str(number), number, number)

    def propose(self, tokens):
        for start, end in tokens.find(NUMERALS):
            yield Candidate(start, end, self.read(tokens.spell(start, end)), "roman")


class WordBefore(FeatureGroup):
    def features(self, mentions):
        yield feature("before", mentions.tokens.lower[mentions.start - 1])


class Memory(Model):
    """Remembers the symbols that went with each slot's values."""

    def __init__(self, groups):
        self.group, self.seen = groups[0], []

    def symbols(self, mentions):
        return next(iter(self.group.features(mentions))).parts[0]

    def fit(self, lesson):
        right = lesson.matches.closeness >= Closeness.ALIAS
        self.seen = [self.symbols(lesson.mentions)[rows].tolist() for rows in right.T]
        return self.score(lesson.mentions, lesson.parser)

    def score(self, mentions, parser):
        return np.array([np.isin(self.symbols(mentions), seen) for seen in self.seen], float).T

    def state(self):
        return {"seen": self.seen}

    def restore(self, state):
        self.seen = state["seen"]


class Last(Aggregator):
    def __init__(self, *, confidence):
        self.confidence = confidence

    def aggregate(self, mentions, scores):
        last = {(int(mentions.case[row]), slot): row for row, slot in np.argwhere(scores).tolist()}
        return [
            Option(case, slot, mentions.value_at(row), [row], self.confidence, chosen=True)
            for (case, slot), row in last.items()
        ]


def read_log(path, source):
    for number, line in enumerate(path.read_text(source.encoding).splitlines(), 1):
        name, _, text = line.partition(": ")
        yield Record({"id": name, "text": text}, f"{path}:{number}")


@hookimpl
def ietool_value_types():
    return [Descriptor("roman", "ietool_tally:Roman", ordered=True)]


@hookimpl
def ietool_feature_groups():
    return [Descriptor("word_before", "ietool_tally:WordBefore")]


@hookimpl
def ietool_models():
    return [Descriptor("memory", "ietool_tally:Memory", features=("word_before",))]


@hookimpl
def ietool_aggregators():
    return [Descriptor("last", "ietool_tally:Last", parameters=(Parameter("confidence", 0.5),))]


@hookimpl
def ietool_readers():
    return [Descriptor("log", "ietool_tally:read_log", suffixes=(".log",))]
