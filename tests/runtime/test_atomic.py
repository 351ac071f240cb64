import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest

from ietool.errors import InputError
from ietool.runtime.atomic import atomic_file, atomic_folder

OLD = {"a": "old", "model/b": "old", "stale": "old"}
NEW = {"a": "new", "model/b": "new"}
MINE = {"notes": "mine", "drafts/one": "mine"}
OWNED = {"a", "model", "stale"}

# Dies with no clean-up just before its n-th change to the file system.
WRITER = """
import os, sys
from pathlib import Path
from ietool.runtime.atomic import atomic_folder

left = int(sys.argv[2])
def die(event, _):
    global left
    if event in ("os.rename", "os.link", "os.remove", "ctypes.dlopen") and (left := left - 1) < 0:
        os._exit(9)

with atomic_folder(Path(sys.argv[1]), owned={"a", "model", "stale"}) as draft:
    (draft / "model").mkdir()
    for name in ("a", "model/b"):
        (draft / name).write_text("new", encoding="utf-8")
    sys.addaudithook(die)
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def read(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {p.relative_to(folder).as_posix(): p.read_text(encoding="utf-8") for p in files}


@pytest.mark.parametrize("from_inside", [False, True])
def test_a_kill_at_every_step_loses_nothing(tmp_path, from_inside):
    for step in count():
        write(out := tmp_path / str(step) / "out", OLD | MINE)
        command = [sys.executable, "-c", WRITER, out, str(step)]
        code = subprocess.run(command, cwd=out if from_inside else tmp_path).returncode
        if not from_inside:
            assert read(out) in (OLD | MINE, NEW | MINE)
        with pytest.raises(KeyboardInterrupt), atomic_folder(out, owned=OWNED):
            raise KeyboardInterrupt
        assert read(out) in (OLD | MINE, NEW | MINE)
        assert list(out.parent.iterdir()) == [out]
        if code != 9:
            break
    assert code == 0 and step > 4 and read(out) == NEW | MINE


@pytest.mark.parametrize("route", ["out", "link", "."])
def test_the_folder_itself_and_the_users_files_stay(tmp_path, monkeypatch, route):
    write(out := tmp_path / "out", OLD | MINE)
    (tmp_path / "link").symlink_to(out)
    monkeypatch.chdir(out if route == "." else tmp_path)
    inode = out.stat().st_ino
    with atomic_folder(Path(route), owned=OWNED) as draft:
        write(draft, NEW)
    assert read(out) == read(tmp_path / "link") == NEW | MINE
    assert out.stat().st_ino == inode


def test_a_file_that_is_not_owned_is_never_replaced(tmp_path):
    write(out := tmp_path / "out", MINE)
    with pytest.raises(InputError, match="notes"), atomic_folder(out, owned=OWNED) as draft:
        write(draft, {"notes": "new"})
    assert read(out) == MINE


def test_writers_take_turns(tmp_path):
    command = [sys.executable, "-c", WRITER, tmp_path / "out", "1000"]
    writers = [subprocess.Popen(command) for _ in range(4)]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert read(tmp_path / "out") == NEW


def test_a_failed_write_keeps_the_last_file(tmp_path):
    with atomic_file(path := tmp_path / "file") as draft:
        draft.write_bytes(b"good")
    with pytest.raises(OSError, match="full"), atomic_file(path) as draft:
        draft.write_bytes(b"ha")
        raise OSError("full")
    assert path.read_bytes() == b"good"
    assert list(tmp_path.iterdir()) == [path]


def test_writers_of_one_file_never_overlap(tmp_path):
    (path := tmp_path / "tally").write_bytes(b"")

    def add(_):
        with atomic_file(path) as draft:
            draft.write_bytes(path.read_bytes() + b"|")

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add, range(60)))
    assert path.read_bytes() == b"|" * 60
    assert list(tmp_path.iterdir()) == [path]
