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

_PENALTY = Parameter("penalty", 3.0, "The strength of L2 regularisation.", minimum=0.001)

MODELS = [
    Descriptor(
        "majority",
        "ietool.models.majority:Majority",
        "Gives each entity type its commonest slot.",
        aggregator="exhaustive",
    ),
    Descriptor(
        "local",
        "ietool.models.local:Local",
        "Logistic regression on each mention.",
        (_PENALTY,),
        aggregator="noisy_or",
        features=_GROUPS,
    ),
    Descriptor(
        "memm",
        "ietool.models.memm:Memm",
        "Logistic regression that also sees the previous non-NIL label.",
        (_PENALTY,),
        aggregator="noisy_or",
        features=_GROUPS,
    ),
    Descriptor(
        "crf",
        "ietool.models.crf:Crf",
        "A linear-chain CRF over each sentence's mentions.",
        (
            Parameter("rounds", 30, "Rounds of L-BFGS.", minimum=1),
            Parameter("damping", 1.7, "What NIL's feature weights are divided by.", minimum=1),
        ),
        aggregator="top_noisy_or",
        features=_GROUPS,
    ),
    Descriptor(
        "searn",
        "ietool.models.searn:Searn",
        "Learns each label from what it costs the whole sentence.",
        (
            Parameter("iterations", 4, "Policies to learn.", minimum=1),
            Parameter("epochs", 8, "Passes over the examples for each policy.", minimum=1),
            Parameter("beta", 0.3, "The newest policy's share.", minimum=0, maximum=1),
            Parameter("aggressiveness", 1.0, "The longest step.", minimum=0),
            Parameter("sharpness", 3.0, "Scales margins into log odds.", minimum=0),
        ),
        aggregator="noisy_or",
        features=_GROUPS,
    ),
]

_EVERY = Parameter("every", False, "Output all accepted values, even in a slot that holds one.")


def _noisy_or(name: str, summary: str, top: int) -> Descriptor:
    parameters = (
        Parameter("threshold", 0.9, "The confidence that a value needs.", minimum=0, maximum=1),
        Parameter("top", top, "How many of a value's mentions count. Zero is all.", minimum=0),
        _EVERY,
    )
    return Descriptor(name, "ietool.fill.votes:NoisyOr", summary, parameters)


AGGREGATORS = [
    Descriptor(
        "exhaustive",
        "ietool.fill.votes:Exhaustive",
        "Accepts a value if any one mention has the slot as its label.",
        (_EVERY,),
    ),
    _noisy_or("noisy_or", "The chance that at least one mention is right.", 0),
    _noisy_or("top_noisy_or", "Noisy-OR over a value's three likeliest mentions.", 3),
]
