"""The default model, with its feature groups and its aggregator."""

from ielang.catalogue import Descriptor, Parameter

FEATURE_GROUPS = [
    Descriptor("form", "ietool.features.cheap:Form", "The candidate's own words and kind."),
    Descriptor("context", "ietool.features.cheap:Context", "The words around the candidate."),
    Descriptor("layout", "ietool.features.cheap:Layout", "Where and how often it occurs."),
    Descriptor("classes", "ietool.features.cheap:Classes", "Word classes from word vectors."),
    Descriptor("roles", "ietool.features.roles:Roles", "Tags, entities and roles, from a skim."),
    Descriptor("syntax", "ietool.features.syntax:Syntax", "Far words, and what spaCy has parsed."),
]

MODELS = [
    Descriptor(
        "cascade",
        "ietool.models.cascade:Cascade",
        "Learns per event, and parses only the sentences that may hold an answer.",
        (Parameter("parse", 0.0, "The share of words that spaCy parses.", minimum=0, maximum=1),),
        aggregator="ranker",
        features=tuple(group.name for group in FEATURE_GROUPS),
    ),
]

AGGREGATORS = [
    Descriptor(
        "ranker",
        "ietool.fill.ranker:Ranker",
        "Ranks pooled values with boosted trees, and tunes its own thresholds.",
        (Parameter("trees", 70, "Zero ranks by pooled mention scores alone.", minimum=0),),
    ),
]
