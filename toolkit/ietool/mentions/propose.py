"""Builds the mention table from the candidates that each slot's type proposes."""

from dataclasses import replace

import msgspec
import numpy as np

from ietool.mentions.rules import fire_rules, implied
from ietool.mentions.schema import Schema
from ietool.mentions.table import Block, Manner, Mentions, tabulate
from ietool.runtime.cache import State
from ietool.text.tokens import Tokens
from ietool.values.protocol import Setting, Value
from ietool.values.slot_type import SlotType


def propose(schema: Schema, tokens: Tokens) -> Mentions:
    """With a memo, an edit to one slot's type or aliases leaves the others' candidates cached."""
    families = []
    for family in schema.families:
        slot_type = schema.types[family[0]].finder
        stated = (_recalled if tokens.memo else _proposed)(slot_type, tokens)
        families.append([stated, Block.of(tokens, implied(schema, tokens, family))])
    return fire_rules(tabulate(schema, tokens, families))


def _proposed(slot_type: SlotType, tokens: Tokens) -> Block:
    return Block.of(tokens, slot_type.propose(tokens))


def _recalled(slot_type: SlotType, tokens: Tokens) -> Block:
    def work() -> State:
        block = _proposed(slot_type, tokens)
        lists = msgspec.msgpack.encode((block.values, block.manners))
        return {"rows": block.rows, "lists": np.frombuffer(lists, np.uint8)}

    def reads() -> Setting:
        """Not the slot's name, so that one that leaves its family takes the candidates along."""
        slot, setting = slot_type.slot, slot_type.setting
        return (
            setting if setting.known else replace(setting, slot=replace(slot, name="", column=""))
        )

    state = tokens.recall(work, reads=reads)
    values, manners = msgspec.msgpack.decode(state["lists"], type=tuple[list[Value], list[Manner]])
    return Block(values, manners, state["rows"])
