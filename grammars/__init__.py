"""The grammars of the spec language, shipped as data."""
