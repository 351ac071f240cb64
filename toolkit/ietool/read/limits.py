"""How large an input may be. Each limit is far above real use, and stops a runaway file early."""

DOCUMENT_CHARACTERS = 20_000_000
RECORD_CHARACTERS = 64_000_000
"""One record as its file has it: a line with its escapes, or a page with its markup."""
EMPTY_LINES = 2_000_000
"""In a row. A whole worksheet of them has half as many."""
TABLE_BYTES = 256_000_000
"""A table is held whole, unlike a corpus."""
EXPANDED_BYTES = 512_000_000
EXPANSION = 100
"""A compressed file may expand to `EXPANDED_BYTES` or this many times its size, if that is more."""
