"""Chooses the type and the aliases of a column of names, by what finds them in the text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ietool.draft.columns import Column
from ietool.draft.outline import Declaration
from ietool.draft.sample import Sample, spread
from ietool.text.quoting import quote
from ietool.text.words import name_key
from ietool.values.gazetteer import lookup_largest
from ietool.values.place import BREADTH

WORTHWHILE = 0.03
"""The share of the values that a wider type or an alias rule must add to those found."""

_PLACES = ("GPE", "LOC", "FAC")
_NAMES = ("PERSON", "ORG", "PRODUCT", "EVENT", "NORP", "WORK_OF_ART", "LAW", "LANGUAGE")
_FORMS = {
    "e-mail addresses": r"[\w.+-]{1,64}@[\w-]+(\.[\w-]+)+",
    "telephone numbers": r"(\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}",
    "durations": r"\d+(:\d\d){1,2}(\.\d+)?",
    "version numbers": r"\d+\.\d\d?(\.\d+)+",
}


def formal_type(column: Column, guess: Declaration) -> Declaration | None:
    """A pattern, for values that have a fixed form but are neither names nor codes."""
    for what, form in _FORMS.items():
        if sum(bool(re.fullmatch(form, text)) for text in column.texts) > 0.7 * len(column.texts):
            return replace(guess, type=f"/{form}/").noting(f"The cells are {what}.")
    return None


def identifier_type(column: Column, guess: Declaration, sample: Sample) -> Declaration | None:
    """A pattern for cells that are one word with a digit and odd marks, as `1:17-cv-123` is."""
    words = [text for text in column.texts if re.fullmatch(r"(?=.*\d)\w+([^\w\s]\w+)*", text)]
    used = "".join(sorted(set(re.findall(r"\W", "".join(words)))))
    if len(words) < 0.9 * len(column.texts) or not used:
        return None
    marks = re.sub(r"[][\\/^-]", r"\\\g<0>", used)
    pattern = replace(guess, type=rf"/(?=[\w{marks}]{{0,40}}\d)\w+([{marks}]\w+)*/")
    better = sample.trial(pattern).lift > sample.trial(guess).lift + WORTHWHILE
    return pattern.noting("The cells are identifiers.") if better else None


def name_type(column: Column, guess: Declaration, sample: Sample) -> Declaration:
    words = np.quantile([len(text.split()) for text in column.texts], 0.95)
    phrase = f"phrase(longest: {min(int(words), 12)})" if words >= 7 else "phrase"
    anyhow = sample.trial(replace(guess, type=phrase))
    if sample.tokens.shouting.mean() > 0.5:
        guess = guess.noting("The text is all in one case, so names do not stand out.")
        base = _place(column, guess, sample) or phrase
    else:
        base = _entity(column, guess, sample)
        found = sample.trial(replace(guess, type=base))
        if found.share < anyhow.share / 2 or _mostly_lower_case(column):
            base = phrase
        elif len(anyhow.hits) - len(found.hits) > max(2, _phrase_cost(sample) * found.known):
            base += f" | {phrase}"
    if column.closed and not base.startswith("place"):
        return replace(guess, type="known").noting("The same few values recur.")
    known = column.recurring > 0.3 and not base.startswith(("place(", "PERSON"))
    return replace(guess, type=base + " | known" * known)


def with_aliases(column: Column, declaration: Declaration, sample: Sample) -> Declaration:
    """Each rule that finds more of the values in their own documents than in others'."""
    before = sample.trial(declaration)
    for rule in _alias_rules(column, declaration):
        wider = replace(declaration, aliases=(*declaration.aliases, rule))
        after = sample.trial(wider)
        if after.lift - before.lift >= max(_worth(rule), 0.5 / max(after.known, 1)):
            declaration, before = wider, after
    words = [rule.removeprefix("drop ") for rule in declaration.aliases if rule.startswith("drop")]
    others = tuple(rule for rule in declaration.aliases if not rule.startswith("drop"))
    return replace(declaration, aliases=others + (f"drop {', '.join(words)}",) * bool(words))


def _phrase_cost(sample: Sample) -> float:
    """Nearly every word starts some phrases, so in long documents they must find much more."""
    return WORTHWHILE * min(max(1, len(sample.tokens) / len(sample.cases) / 200), 6)


def _worth(rule: str) -> float:
    """A rule about one word can do little harm, so it need do little good."""
    return 0 if rule.startswith("drop") else WORTHWHILE


def _alias_rules(column: Column, declaration: Declaration) -> Iterator[str]:
    texts = sorted(set(column.texts))
    for mark in ",;/":
        if sum(mark in text for text in texts) > 0.05 * len(texts):
            yield f"split {quote(mark)}"
    if declaration.type.startswith(("PERSON", "place", "phrase")):
        return
    endings = Counter(words[-1].rstrip(".") for text in texts if len(words := text.split()) > 1)
    openings = Counter(text.split()[0] for text in texts)
    for word, times in endings.most_common(5):
        if word.isalpha() and times >= max(3, len(texts) / 50, 3 * openings[word]):
            yield f"drop {quote(word)}"
    yield "initials"
    # The first words of a model's name are its family. Those of other names mean little.
    if sum(any(map(str.isdigit, text)) for text in texts) > len(texts) / 2:
        yield "prefixes"


def _entity(column: Column, guess: Declaration, sample: Sample) -> str:
    names = sample.trial(replace(guess, type="ORG"))
    if 2 * sum("," in text for text in column.texts) > len(column.texts):
        people = sample.trial(replace(guess, type="PERSON"))  # It reads "Lee, Ann".
        if people.lift > names.lift + 0.1:
            return "PERSON"
    labels = sample.labels(names.hits)
    label = max(("ORG", *_NAMES), key=labels.__getitem__)
    places = sum(labels[each] for each in _PLACES)
    # Many people and firms share a name with some town, so the gazetteer alone does not decide.
    if (place := _place(column, guess, sample)) and labels[label] <= 0.6 * labels.total():
        return place
    if places > labels[label]:
        return "place"
    if label == "PERSON" and sample.trial(replace(guess, type=label)).share < 0.9 * names.share:
        return "ORG"
    return label


def _place(column: Column, guess: Declaration, sample: Sample) -> str | None:
    """The place type of the narrowest level that holds nearly all the values, if any."""
    same = sample.slot_type(replace(guess, type="place")).aliases.same
    keys = (name_key(text.split(",")[0]) for text in spread(column.texts, 400))
    places = [lookup_largest(same.get(key, (key,))) for key in keys]
    listed = [each for each in places if each]
    if len(listed) <= len(places) / 2:
        return None
    for level in ("country", "region"):
        if sum(any(p.level == level for p in each) for each in listed) >= 0.9 * len(places):
            return f"place({level})"
    # A region is often named after its chief town.
    towns = sum(
        any(p.level not in BREADTH and 20 * p.population >= each[0].population for p in each)
        for each in listed
    )
    bare = sum("," not in text for text in column.texts) > 0.9 * len(column.texts)
    return "place(town)" if bare and towns > 0.85 * len(listed) else "place"


def _mostly_lower_case(column: Column) -> bool:
    return sum(text.islower() for text in column.texts) > len(column.texts) / 2
