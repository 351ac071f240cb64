"""The limits on a spec, set far above real use, so that any input is refused or compiled soon."""

SPEC_BYTES = 1_000_000
LIST_BYTES = 10_000_000
"""The size of a word list or an alias file."""
NESTING = 32
"""Brackets inside brackets, modules that use modules, and types made of types."""
UNION_MEMBERS = 100
COLUMNS = 1_000
EXPANSION = 1_000_000
"""Words, alias pairs and pattern phrases in a plan, once each slot and rule has its own copy."""
REPEATS = 100_000
"""The repeats that a regular expression demands, as in `(a{100}){100}`."""
ERRORS = 200
