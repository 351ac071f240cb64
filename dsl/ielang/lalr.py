"""Builds the parser, and keeps its LALR tables in the user's cache folder for a quicker start.

Lark's own cache is a pickle, which can run code when it is loaded. This one is JSON.
"""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import lark
from lark import Lark
from lark.grammar import Rule
from lark.lexer import TerminalDef

_OPTIONS: dict[str, Any] = {"parser": "lalr", "lexer": "basic", "propagate_positions": True}


def load_parser(grammar: str, folder: Path) -> Lark:
    """The tables are built afresh if they are missing or damaged, or the folder is read-only."""
    path = folder / f"grammar-{_digest(f'{lark.__version__} {_OPTIONS} {grammar}'.encode())}.tables"
    with suppress(OSError):
        checksum, _, tables = path.read_bytes().partition(b"\n")
        if checksum == _digest(tables).encode():
            return Lark.load(json.loads(tables, object_hook=_restore_keys))
    parser = Lark(grammar, **_OPTIONS)
    data, memo = parser.memo_serialize([TerminalDef, Rule])
    tables = json.dumps({"data": data, "memo": memo}).encode()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        # The checksum makes a half-written file a miss, so writers need no lock.
        path.write_bytes(_digest(tables).encode() + b"\n" + tables)
    return parser


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _restore_keys(entries: dict[str, Any]) -> dict[str | int, Any]:
    return {int(key) if key.isdigit() else key: value for key, value in entries.items()}
