"""Writing files and folders so that a reader sees the old or the new, whatever goes wrong."""

import ctypes
import json
import os
import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from ietool.errors import InputError

_JOURNAL = "replacing.json"

type _Doomed = dict[str, int]
"""The entries that are to go, each with the time at which it was last changed."""


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yields a path to write, which takes the place of `path` unless the block raises."""
    target = path.resolve()
    with _workspace(target, target.parent) as work:
        yield (draft := work / f"draft{target.suffix}")
        _flush(draft)
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def atomic_folder(path: Path, *, owned: Collection[str] | None = None) -> Iterator[Path]:
    """Yields an empty folder, whose entries move into `path` unless the block raises.

    The entries of `path` that are named in `owned` go, and the others stay. Without `owned`,
    all go. It is read when the block ends, so the block may add to it.
    """
    target = path.resolve()
    if target.exists() and not target.is_dir():
        raise InputError("this is a file, not a folder", path, "choose another name")
    inside = target.is_dir() and (os.path.ismount(target) or not os.access(target.parent, os.W_OK))
    with _workspace(target, target if inside else target.parent) as work:
        (draft := work / "new").mkdir()
        yield draft
        for file in draft.rglob("*"):
            _flush(file)
        if not target.exists():
            draft.rename(target)
            return
        entries = [entry for entry in target.iterdir() if not entry.name.startswith(work.name)]
        doomed = {e.name: _changed(e) for e in entries if owned is None or e.name in owned}
        for entry in entries:
            if entry.name not in doomed and os.path.lexists(draft / entry.name):
                raise InputError("this would be overwritten", entry, "move it, and run again")
        if inside or not _replace_at_once(work, target, doomed):
            (note := work / "note").write_text(json.dumps(doomed), encoding="utf-8")
            _flush(note)
            note.replace(work / _JOURNAL)  # Leaving the workspace carries it out.


@contextmanager
def _workspace(target: Path, home: Path) -> Iterator[Path]:
    """A hidden folder that one writer has at a time."""
    home.mkdir(parents=True, exist_ok=True)
    work = home / f".{target.name}.ietool"
    with _passing_lock(Path(f"{work}.lock")):
        _settle(work, target)
        work.mkdir()
        try:
            yield work
        finally:
            _settle(work, target)


@contextmanager
def _passing_lock(path: Path) -> Iterator[None]:
    """A lock whose file goes with it, since it stands among the user's own."""
    if sys.platform == "win32":
        with FileLock(path):  # Only there does it remove its file.
            yield
    else:
        import fcntl

        while True:
            with path.open("ab") as file:
                fcntl.flock(file, fcntl.LOCK_EX)
                if os.fstat(file.fileno()).st_nlink:  # Else the last holder has just removed it.
                    try:
                        yield
                    finally:
                        path.unlink(missing_ok=True)
                    return


def _settle(work: Path, target: Path) -> None:
    """Finishes a replacement that was begun, by this writer or a killed one, and tidies up."""
    if (journal := work / _JOURNAL).exists():
        target.mkdir(exist_ok=True)
        _move_entries(work, target, json.loads(journal.read_text(encoding="utf-8")))
        journal.unlink()
    if work.exists():
        for folder, _, _ in work.walk():
            folder.chmod(0o700)  # The likeness of a read-only folder is read-only too.
        shutil.rmtree(work)


def _replace_at_once(work: Path, target: Path, doomed: _Doomed) -> bool:
    """A stand-in made of hard links shows the new contents while the real folder is updated.

    The real folder then returns, so a shell or a file manager that has it open is not stranded.
    """
    if Path.cwd().is_relative_to(target):
        return False  # A kill would strand the very shell that started us.
    stand_in = work / "stand-in"

    def leaving(folder: str, _: list[str]) -> Collection[str]:
        return doomed if Path(folder) == target else ()

    try:
        shutil.copytree(work / "new", stand_in, symlinks=True, copy_function=os.link)
        shutil.copytree(
            target, stand_in, True, ignore=leaving, copy_function=os.link, dirs_exist_ok=True
        )
    except OSError:
        return False
    if not _exchange(stand_in, target):
        return False
    _move_entries(work, stand_in, doomed)
    _exchange(stand_in, target)
    return True


def _move_entries(work: Path, folder: Path, doomed: _Doomed) -> None:
    """Can be repeated after an interruption. An entry that was edited meanwhile stays."""
    (old := work / "old").mkdir(exist_ok=True)
    for name, changed in doomed.items():
        entry = folder / name
        if os.path.lexists(entry) and _changed(entry) == changed and not (old / name).exists():
            entry.rename(old / name)
    for entry in sorted((work / "new").iterdir()):
        if not os.path.lexists(folder / entry.name):
            entry.rename(folder / entry.name)


def _exchange(one: Path, other: Path) -> bool:
    """Swaps two folders in one step, if the system and the file system can."""
    if sys.platform == "win32":
        return False
    libc, here, swap = ctypes.CDLL(None), -100, 2
    if hasattr(libc, "renameat2"):
        return not libc.renameat2(here, bytes(one), here, bytes(other), swap)
    return hasattr(libc, "renamex_np") and not libc.renamex_np(bytes(one), bytes(other), swap)


def _changed(entry: Path) -> int:
    return entry.lstat().st_mtime_ns


def _flush(path: Path) -> None:
    if path.is_file():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
