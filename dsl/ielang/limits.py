"""The limits on a spec, set far above real use, so that any input is refused or compiled soon."""

SPEC_BYTES = 1_000_000
TOKENS = 200_000
LIST_BYTES = 10_000_000
"""The size of a word list or an alias file."""
NESTING = 32
"""Brackets inside brackets, modules that use modules, and types made of types."""
NAMES = 1_000
"""Keys, slots and named types together."""
UNION_MEMBERS = 100
PATTERN_STEPS = 100
EXPANSION = 1_000_000
"""Words, alias names and pattern phrases in a plan, once each slot and rule has its own copy."""
ENTRY_LENGTH = 50
"""Towards the expansion, a longer text counts as several."""
REGEX_LENGTH = 100_000
ERRORS = 200
