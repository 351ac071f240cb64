"""The `tagged` type: the names that a trained `entities` component finds."""

from collections.abc import Iterator

from ietool.components.tagging.tagger import quick_tagger
from ietool.errors import InputError
from ietool.text.tokens import Tokens
from ietool.values.entity import Name
from ietool.values.names import named
from ietool.values.protocol import Candidate, Setting


class Tagged(Name):
    def __init__(self, setting: Setting, *, folder: str, label: str = "") -> None:
        self.tagger, self.label = quick_tagger(folder, "entities", "triggers"), label
        if label and label not in self.tagger.labels:
            remedy = f"its labels are {', '.join(self.tagger.labels)}"
            raise InputError(f"the component has no label `{label}`", folder, remedy)

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        labels = self.tagger.labels
        spans = (
            (start, end, f"tagged tagged-{label}")
            for start, end, label in tokens.once(self.tagger.find)
            if self.label in ("", labels[label]) and tokens.joined(start, end)
        )
        return named(tokens, spans)
