"""Builds a slot's type from a line of a spec."""

from functools import cache

import pytest

from ietool.specs import compile_text
from ietool.values.protocol import Setting
from ietool.values.slot_type import SlotType


@pytest.fixture(scope="session")
def slot_type():
    @cache
    def build(declaration, known=()):
        plan = compile_text(f"slot it : {declaration}\n")
        return SlotType(Setting(plan.slots[0], dict.fromkeys(known, 1), plan.corpus.dates))

    return build
