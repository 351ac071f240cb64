"""Cross-document event coreference: which triggers report one event."""

from ietool.components.coreference.resolver import load, score, train

__all__ = ["load", "score", "train"]
