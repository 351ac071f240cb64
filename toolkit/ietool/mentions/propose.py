"""Builds the mention table from the candidates that each slot's type proposes."""

from __future__ import annotations

from ietool.mentions.rules import fire_rules, implied
from ietool.mentions.schema import Schema
from ietool.mentions.table import Mentions, tabulate
from ietool.text.tokens import Tokens


def propose(schema: Schema, tokens: Tokens) -> Mentions:
    found = [
        [*schema.types[family[0]].propose(tokens), *implied(schema, tokens, family)]
        for family in schema.families
    ]
    return fire_rules(tabulate(schema, tokens, found))
