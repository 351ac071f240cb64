"""Lists the files that a corpus's paths, folders and globs stand for."""

import glob
import os
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from ietool.errors import InputError

_LITTER = frozenset({"__MACOSX", "Thumbs.db", "desktop.ini"})


def list_files(paths: Sequence[str]) -> dict[Path, str]:
    """Each file with its name, which is its path from the folder that the corpus names."""
    if not paths:
        remedy = 'add `corpus "news/"` to the spec, or pass --corpus'
        raise InputError("no corpus is named", remedy=remedy)
    single: list[Path] = []
    roots: list[Path] = []
    within: list[Path] = []
    for path in (Path(path).absolute() for path in paths):
        if path.is_dir():
            roots.append(path)
            within += _walk(path)
        elif path.exists():
            single.append(path)
        elif matches := glob.glob(str(path), recursive=True):  # noqa: PTH207
            roots.append(Path(*takewhile(lambda part: not glob.has_magic(part), path.parts)))
            within += (file for match in matches for file in _walk(Path(match)))
        else:
            problem = "no file matches" if glob.has_magic(str(path)) else "there is no such file"
            raise InputError(f"{problem} for the corpus", path, "check the path")
    names = _named(single, [path.parent for path in single]) | _named(within, roots)
    return dict(sorted(names.items(), key=lambda item: item[1]))


def _named(files: list[Path], roots: list[Path]) -> dict[Path, str]:
    depth = len(Path(os.path.commonpath(roots)).parts) if roots else 0
    return {file: "/".join(file.parts[depth:]) for file in files}


def _walk(path: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Leaves out hidden files, and the folder of pictures and scripts beside a saved page."""
    if not path.is_dir():
        yield path
        return
    if (real := path.resolve()) in above:  # A link back to a folder above.
        return
    try:
        names = {child.name for child in path.iterdir()}
    except OSError as error:
        raise InputError(f"cannot read the folder: {error.strerror}", path) from None
    for name in names - _LITTER:
        page = name.removesuffix("_files")
        is_assets = page != name and not names.isdisjoint((f"{page}.html", f"{page}.htm"))
        if not (name.startswith((".", "~$")) or name.endswith("~") or is_assets):
            yield from _walk(path / name, above | {real})
