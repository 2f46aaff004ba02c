import os
import sys
from pathlib import Path

import pytest

from hf_discourse import DiscourseError
from hf_discourse.errors import reported
from hf_discourse.storage.files import (
    STDIN,
    check_not_input,
    open_staged,
    staged_folder,
    write_text,
)

from support import run


def test_no_name_for_an_input_can_be_written_over(tmp_path, monkeypatch):
    (path := tmp_path / "in" / "a").parent.mkdir()
    path.write_text("a")
    os.link(path, tmp_path / "link")
    with path.open("r+") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", stream)
        patch.setattr(sys, "stdout", stream)
        cases = [(tmp_path / "link", path), (path, path.parent), (path, STDIN), (None, path)]
        for target, source in cases:
            with pytest.raises(DiscourseError, match="also an input"):
                check_not_input(target, [source])
        check_not_input(path.with_name("b"), [path.parent, STDIN])


def test_the_next_run_clears_what_a_kill_left(tmp_path):
    (tmp_path / ".partial-a[1].csv-0a1b2c3d" / "draft").mkdir(parents=True)
    (tmp_path / ".partial-a[1].csv-4e5f6a7b.lock").touch()
    write_text(tmp_path / "a[1].csv", "a")
    assert [path.name for path in tmp_path.iterdir()] == ["a[1].csv"]


def test_a_second_run_into_a_folder_is_refused_and_spoils_nothing(tmp_path):
    with staged_folder(tmp_path / "out") as draft:
        (draft / "a").touch()
        with pytest.raises(DiscourseError, match="another run"), staged_folder(tmp_path / "out"):
            pass
    assert [path.name for path in tmp_path.rglob("*")] == ["out", "a"]


def test_an_empty_folder_is_filled_where_it_cannot_be_replaced(tmp_path, monkeypatch):
    def as_on_windows(*_):
        raise PermissionError(13, "Access is denied")

    (tmp_path / "out").mkdir()
    monkeypatch.setattr(Path, "replace", as_on_windows)
    with staged_folder(tmp_path / "out") as draft:
        (draft / "a").write_text("work")
    assert (tmp_path / "out" / "a").read_text() == "work"


@pytest.mark.parametrize(
    ("error", "words", "status"),
    [
        (Exception("I/O error: No space left on device (os error 28)"), "make room", 1),
        (KeyboardInterrupt(), "interrupted", 130),
    ],
)
def test_a_full_disk_and_an_interruption_get_one_line(capsys, error, words, status):
    with pytest.raises(SystemExit) as stop, reported():
        raise error
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line and stop.value.code == status


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_file_that_is_written_over_keeps_its_mode(tmp_path, mode):
    (path := tmp_path / "private.txt").touch()
    path.chmod(mode)
    with open_staged(path) as stream:
        stream.write("new")
        assert [p.stat().st_mode & 0o077 for p in tmp_path.iterdir() if p.is_dir()] == [0]
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", mode)


def test_a_result_is_kept_if_its_place_is_taken_by_an_open_file(tmp_path, monkeypatch):
    def as_on_windows(*_):
        raise PermissionError(13, "Access is denied")

    for name in ("a.csv", "a-2.csv"):
        (tmp_path / name).write_text("old")
    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(DiscourseError, match=r"kept as a-3\.csv"):
        write_text(tmp_path / "a.csv", "new")
    kept = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert kept == {"a.csv": "old", "a-2.csv": "old", "a-3.csv": "new"}


WRITE_TOO_MUCH = """
import resource, sys
from pathlib import Path
from hf_discourse.errors import reported
from hf_discourse.formats.tables.writing import write_table
resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
with reported():
    write_table(Path(sys.argv[1]), ["n"], ([n] for n in range(int(sys.argv[2]))))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize(("name", "rows"), [("a.xlsx", 1), ("a.xlsx", 400), ("a.jsonl", 400)])
def test_an_output_with_no_room_is_named_in_one_line(tmp_path, name, rows):
    result = run(sys.executable, "-Bc", WRITE_TOO_MUCH, tmp_path / name, rows)
    result.refused(name, "make room")
    assert len(result.err.splitlines()) == 1 and not list(tmp_path.iterdir())
