"""Imports a library without the optional partners that it would otherwise load."""

import sys
import threading
from functools import cache
from importlib import import_module
from types import ModuleType


@cache
def import_alone(name: str, *, without: tuple[str, ...]) -> ModuleType:
    """A private copy: a program that imports the library itself still gets the whole of it."""
    # On another thread, as in a cluster's worker, hiding a module could break a neighbour's import.
    if name in sys.modules or threading.current_thread() is not threading.main_thread():
        return import_module(name)
    hidden = [partner for partner in without if partner not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        return import_module(name)
    finally:
        for module in (*hidden, *(m for m in list(sys.modules) if m.partition(".")[0] == name)):
            del sys.modules[module]
