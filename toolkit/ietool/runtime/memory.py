"""Eases the garbage collector while a stage runs."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def fewer_collections() -> Iterator[None]:
    """The stages make millions of small tuples and few cycles, so most collections are wasted."""
    usual = gc.get_threshold()
    gc.set_threshold(500_000, 100, usual[2])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
