"""Turn text into a table of events.

results = ietool.run("planecrash")
results.to_dataframe()
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ietool.api import Resources as Resources
    from ietool.api import extract as extract
    from ietool.api import run as run
    from ietool.errors import InputError as InputError
    from ietool.extractor import Extractor as Extractor
    from ietool.report.results import Results as Results
    from ietool.specs import load_plan as load_plan

_HOMES = {
    **dict.fromkeys(("run", "extract", "Resources"), "api"),
    "InputError": "errors",
    "Extractor": "extractor",
    "Results": "report.results",
    "load_plan": "specs",
}


def __getattr__(name: str) -> object:
    """Names are imported on first use, so that the quick commands start at once."""
    if name not in _HOMES:
        raise AttributeError(f"module 'ietool' has no attribute {name!r}")
    return getattr(importlib.import_module(f"ietool.{_HOMES[name]}"), name)
