"""Binary relations between two marked spans, learned from labels."""

from ietool.components.relations.classifier import load, score, train

__all__ = ["load", "score", "train"]
