"""Entity linking: which row of an entity table a name refers to, if any."""

from ietool.components.linking.component import load, score, train

__all__ = ["load", "score", "train"]
