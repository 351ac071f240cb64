"""The methods that are trained and applied alone, behind one small interface."""

from ietool.components.api import Trained, annotate, apply_component, train_component
from ietool.components.folder import load_component
from ietool.components.standoff import Record, Span, read_records, write_records

__all__ = [
    "Record",
    "Span",
    "Trained",
    "annotate",
    "apply_component",
    "load_component",
    "read_records",
    "train_component",
    "write_records",
]
