"""The feature groups, models and aggregators of Reschke et al. (2014)."""

from ielang.catalogue import Descriptor, Parameter

FEATURE_GROUPS = [
    Descriptor("entity", "ietool.features.paper:Entity", "Words, tags, length and entity type."),
    Descriptor(
        "local",
        "ietool.features.paper:Local",
        "Words and tags near the mention.",
        (Parameter("window", 5, "Tokens on each side.", minimum=1, maximum=50),),
    ),
    Descriptor("sentence", "ietool.features.paper:Sentence", "Words and tags of the sentence."),
    Descriptor("dependency", "ietool.features.paper:Dependency", "Arcs in and out."),
    Descriptor("position", "ietool.features.paper:Position", "The quarter of the document."),
]

_GROUPS = tuple(group.name for group in FEATURE_GROUPS)

MODELS = [
    Descriptor("majority", "ietool.models.majority:Majority", aggregator="exhaustive"),
    Descriptor("local", "ietool.models.local:Local", aggregator="noisy_or", features=_GROUPS),
    Descriptor("memm", "ietool.models.memm:Memm", aggregator="noisy_or", features=_GROUPS),
    Descriptor("crf", "ietool.models.crf:Crf", aggregator="noisy_or", features=_GROUPS),
    Descriptor(
        "searn",
        "ietool.models.searn:Searn",
        parameters=(
            Parameter("iterations", 4, minimum=1),
            Parameter("epochs", 8, minimum=1),
            Parameter("beta", 0.3, minimum=0, maximum=1),
            Parameter("aggressiveness", 1.0, minimum=0),
        ),
        aggregator="noisy_or",
        features=_GROUPS,
    ),
]

AGGREGATORS = [
    Descriptor("exhaustive", "ietool.fill.votes:Exhaustive"),
    Descriptor(
        "noisy_or",
        "ietool.fill.votes:NoisyOr",
        parameters=(Parameter("threshold", 0.9, minimum=0, maximum=1),),
    ),
]
