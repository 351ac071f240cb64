"""The corpus file formats."""

from ielang.catalogue import Descriptor

READERS: list[Descriptor] = []
