"""Reading text, and writing so that a failure leaves nothing half-written."""

import gzip
import io
import json
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, TextIO

from hf_discourse.errors import NO_ROOM, DiscourseError, error_at
from hf_discourse.storage.workspaces import workspace_for

STDIN = Path("-")
BOM = "\ufeff"
NAME_THE_ENCODING = "name the file's encoding with --encoding (such as cp1254, gb18030 or utf-16)"


def decode(data: bytes, source: Path | str, encoding: str, line: int = 1) -> str:
    """Bytes as text, exactly. `line` is the number of their first line in `source`."""
    try:
        text = data.decode(encoding)
    except LookupError:
        raise DiscourseError(f"unknown --encoding {encoding!r}") from None
    except UnicodeDecodeError as error:
        line += data.count(b"\n", 0, error.start)
        raise error_at(source, line, f"not valid {encoding}; {NAME_THE_ENCODING}") from None
    if "\0" in text:
        line += text.count("\n", 0, text.index("\0"))
        raise error_at(source, line, f"holds NUL bytes; if it is text, {NAME_THE_ENCODING}")
    return text


def read_exact(path: Path, encoding: str = "utf-8") -> str:
    """A file's text with its line ends and byte order mark as they are."""
    try:
        return decode(path.read_bytes(), path, encoding)
    except OSError as error:
        raise DiscourseError(f"{path}: {error.strerror}") from None


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """A file's text with every line end as one `\\n`."""
    return read_exact(path, encoding).replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Numbered lines. `str.splitlines` would also break at characters that fields may hold."""
    return enumerate(read_text(path, encoding).removeprefix(BOM).split("\n"), start=1)


def parse_json(text: str, source: Path | str, line: int = 1, expected: str = "") -> Any:
    """`line` is the number of the text's first line in `source`."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        problem = f"not valid JSON ({error.msg}, column {error.colno})"
        problem += f"; {expected}" * bool(expected)
        raise error_at(source, line + error.lineno - 1, problem) from None
    except RecursionError:
        raise error_at(source, line, "JSON is nested too deeply") from None
    except ValueError:
        raise error_at(source, line, "holds a number with too many digits") from None


def read_json(path: Path) -> dict[str, Any]:
    content = parse_json(read_text(path).removeprefix(BOM), path)
    if not isinstance(content, dict):
        raise error_at(path, 1, "expected a JSON object")
    return content


def visible_files(folder: Path) -> list[Path]:
    """Every file below a folder, in order, less hidden ones such as `.DS_Store`."""

    def below(parent: Path, above: frozenset[Path]) -> Iterator[Path]:
        if (real := parent.resolve()) in above:  # a link that leads back up
            return
        for path in parent.iterdir():
            if path.name.startswith((".", "~$")):  # Office marks an open file with the latter
                continue
            if path.is_dir():
                yield from below(path, above | {real})
            elif path.is_file():
                yield path

    return sorted(below(folder, frozenset())) if folder.is_dir() else []


@contextmanager
def staged(target: Path, alone: bool = False) -> Iterator[Path]:
    """Yield a path to write a file or folder at; it becomes `target` only if all goes well.

    With `alone`, it is refused while another process is writing the same target.
    """
    target = target.resolve()
    with ExitStack() as stack:
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            workspace = stack.enter_context(workspace_for(target, alone))
        except OSError as error:
            raise DiscourseError(f"{target}: cannot be written: {error.strerror}") from None
        with _naming(target):
            yield workspace / "draft"
        _put_in_place(workspace / "draft", target)


@contextmanager
def _naming(target: Path) -> Iterator[None]:
    """The error of a full disk names no file."""
    try:
        yield
    except DiscourseError:
        raise
    except Exception as error:
        if not (full := NO_ROOM.search(str(error))):
            raise
        problem = f"cannot be written: {full[0]}; make room, and run this again"
        raise DiscourseError(f"{target}: {problem}") from None


def _put_in_place(draft: Path, target: Path) -> None:
    try:
        if target.exists():  # a private file stays private
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if not (draft.is_dir() and target.is_dir()):
            problem = f"cannot be written: {error.strerror}"
            with suppress(OSError):  # Windows replaces no file that Excel has open
                kept = draft.rename(_unused_name(target))
                problem += f"; is it open in another program? The result is kept as {kept.name}"
            raise DiscourseError(f"{target}: {problem}") from None
        # Windows renames nothing onto a folder, and no system does onto a mount point.
        check_new_folder(target)
        for path in list(draft.iterdir()):
            shutil.move(path, target / path.name)


def _unused_name(target: Path) -> Path:
    stem, dot, suffixes = target.name.partition(".")
    names = (target.with_name(f"{stem}-{number}{dot}{suffixes}") for number in count(2))
    return next(name for name in names if not os.path.lexists(name))


def check_not_input(target: Path | None, sources: Iterable[Path]) -> None:
    """Refuse to write over what is read. None is standard output, and `-` is standard input.

    A folder among the sources stands for every file below it.
    """
    if not (written := _identity(target or sys.stdout)):
        return
    for source in sources:
        files = [sys.stdin] if source == STDIN else visible_files(source) or [source]
        if written in map(_identity, files):
            name = target or "standard output"
            raise DiscourseError(
                f"{name} is also an input, and would be lost; write somewhere else"
            )


def _identity(file: Any) -> tuple[int, int] | None:
    """The same for every name of a regular file, and for a stream that is open on it."""
    try:
        found = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except (OSError, ValueError, AttributeError):
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def check_new_folder(target: Path) -> None:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise DiscourseError(f"{target} already exists and is not an empty folder; name a new one")


@contextmanager
def staged_folder(target: Path) -> Iterator[Path]:
    """As `staged`, for a folder, which never replaces one that holds something."""
    check_new_folder(target)
    with staged(target, alone=True) as folder:
        folder.mkdir()
        yield folder


@contextmanager
def staged_file(target: Path) -> Iterator[Path]:
    """As `staged`, but a device or a pipe is written to, and not replaced."""
    if target.is_dir():
        raise DiscourseError(f"{target} is a folder; name a file")
    if target.exists() and not target.is_file():
        with _naming(target):
            yield target
    else:
        with staged(target) as path:
            yield path


@contextmanager
def open_staged(target: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """As `staged_file`, for text, which is gzipped if the name ends in `.gz`."""
    with ExitStack() as stack:
        data: Any = stack.enter_context(stack.enter_context(staged_file(target)).open("wb"))
        if target.suffix.lower() == ".gz":
            data = stack.enter_context(gzip.GzipFile("", "wb", 6, data, mtime=0))
        yield stack.enter_context(io.TextIOWrapper(data, encoding, newline=""))


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with open_staged(path, encoding) as stream:
        stream.write(text)


def write_json(path: Path, content: object) -> None:
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")
