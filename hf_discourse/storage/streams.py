"""Reading files of any size, plain or gzipped, and the limits that keep that safe."""

import codecs
import gzip
import io
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from hf_discourse.errors import DiscourseError, error_at, first_line
from hf_discourse.storage.files import BOM, NAME_THE_ENCODING, STDIN

LONGEST_LINE = 64_000_000  # holds the longest text even when JSON escapes every character
LARGEST_WHOLE_FILE = 1_000_000_000  # bytes, unpacked, of a format that cannot be streamed
# Real text packs to a tenth or so of its size.
_ALWAYS_UNPACKED, _MOST_PACKING = 100_000_000, 200
_CHUNK = 1 << 20
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    **dict.fromkeys((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    **dict.fromkeys((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    "\ufeff".encode("gb18030"): "gb18030",
}
# Bytes that the encoding cannot read arrive as lone surrogates.
UNREADABLE = re.compile("[\0\ud800-\udfff]")


def source_name(path: Path) -> str:
    return "stdin" if path == STDIN else str(path)


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def is_packed_copy(path: Path) -> bool:
    """Whether a file is gzipped, and also lies beside it unpacked."""
    return is_gzipped(path) and path.with_suffix("").is_file()


def format_suffix(path: Path) -> str:
    """The suffix that names a file's format: `.csv` for `a.CSV.gz`."""
    return (Path(path.stem) if is_gzipped(path) else path).suffix.lower()


def check_encoding(encoding: str) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), codecs.lookup(encoding).name)
    except LookupError:
        raise DiscourseError(f"unknown --encoding {encoding!r}") from None


def marked_encoding(start: bytes) -> str | None:
    return next((name for mark, name in _MARKS.items() if start.startswith(mark)), None)


def check_readable(text: str, name: str, line: int, encoding: str) -> None:
    if bad := UNREADABLE.search(text):
        line += text.count("\n", 0, bad.start())
        if bad[0] == "\0":
            problem = f"holds a NUL character; take it out, or {NAME_THE_ENCODING}"
            raise error_at(name, line, problem)
        raise error_at(name, line, f"not plain text in {encoding}; {NAME_THE_ENCODING}")


def check_packing(path: Path, unpacked: int, packed: int) -> None:
    if unpacked > max(_ALWAYS_UNPACKED, _MOST_PACKING * packed):
        raise DiscourseError(
            f"{path}: unpacks to over the limit of {_ALWAYS_UNPACKED // 10**6} MB and "
            f"{_MOST_PACKING} times its size; if it is sound, save it as plain text or CSV"
        )


def check_whole_size(path: Path, size: int) -> None:
    if size > LARGEST_WHOLE_FILE:
        raise DiscourseError(
            f"{path}: is over the limit of {LARGEST_WHOLE_FILE // 10**6:,} MB, unpacked, for its "
            "format; split it, or save it as CSV or JSON Lines"
        )


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    """A file's bytes, unpacked if its name ends in `.gz`."""
    try:
        if path == STDIN:
            yield sys.stdin.buffer
        elif is_gzipped(path):
            _check_gzip(path)
            with gzip.open(path) as unpacked:
                yield unpacked
        else:
            with path.open("rb") as stream:
                yield stream
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        problem = f"is damaged or not gzipped ({first_line(error)}); fetch or pack it again"
        raise DiscourseError(f"{path}: {problem}") from None
    except OSError as error:
        raise DiscourseError(f"{source_name(path)}: {error.strerror or error}") from None


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """A byte order mark overrules `encoding`. Line ends stay as they are.

    Pass what is read through `check_readable`, with the stream's own encoding.
    """
    check_encoding(encoding)
    with open_bytes(path) as data:
        data = data if hasattr(data, "peek") else io.BufferedReader(data)
        encoding = marked_encoding(data.peek(4)) or encoding
        try:
            yield io.TextIOWrapper(data, encoding, errors="surrogateescape", newline="")
        except UnicodeError:
            problem = f"not valid {encoding}; {NAME_THE_ENCODING}"
            raise DiscourseError(f"{source_name(path)}: {problem}") from None


@contextmanager
def open_whole(path: Path) -> Iterator[Any]:
    """For a library that jumps about in a file."""
    with open_bytes(path) as stream:
        if is_gzipped(path) or not stream.seekable():
            stream = io.BytesIO(stream.read(LARGEST_WHOLE_FILE + 1))
            check_whole_size(path, len(stream.getbuffer()))
        yield stream


@contextmanager
def open_office(path: Path, program: str, suffix: str, old: bool = False) -> Iterator[Any]:
    """A Word or Excel file, once it is known to be of a safe size.

    It is a zip archive, unless `old` allows the program's old format.
    """
    with open_whole(path) as stream:
        is_old = stream.read(len(_OFFICE_CONTAINER)) == _OFFICE_CONTAINER
        if is_old and not old:
            raise DiscourseError(
                f"{path}: is encrypted or in {program}'s old format; open it in {program}, and "
                f"save it as {suffix} with no password"
            )
        with damage_reported(path, f"open it in {program}, and save it again as {suffix}"):
            size = packed = stream.seek(0, io.SEEK_END)
            if not is_old:
                with zipfile.ZipFile(stream) as archive:
                    size = sum(member.file_size for member in archive.infolist())
            check_whole_size(path, size)
            check_packing(path, size, packed)
            stream.seek(0)
            yield stream


@contextmanager
def damage_reported(path: Path, fix: str) -> Iterator[None]:
    """Around a library that reads a binary format, where damage can raise anything at all."""
    try:
        yield
    except (DiscourseError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        cause = first_line(error)[:120]
        raise DiscourseError(f"{path}: is damaged or in another format ({cause}); {fix}") from None


def read_line(stream: TextIO, name: str, number: int) -> str:
    line = stream.readline(LONGEST_LINE + 1)
    if len(line) > LONGEST_LINE:
        problem = f"is over the limit of {LONGEST_LINE:,} characters a line; split it"
        raise error_at(name, number, problem)
    return line


def numbered_lines(stream: TextIO, name: str, first: int = 1) -> Iterator[tuple[int, str]]:
    """Each line keeps its end. The file's byte order mark is dropped."""
    number = first
    while line := read_line(stream, name, number):
        yield number, line.removeprefix(BOM) if number == 1 else line
        number += 1


def _check_gzip(path: Path) -> None:
    """Unpack just enough of its start to see whether it swells past the limit."""
    if not path.is_file():
        return
    with path.open("rb") as packed, gzip.open(packed) as stream:
        size = 0
        while packed.tell() <= _ALWAYS_UNPACKED // _MOST_PACKING and (chunk := stream.read(_CHUNK)):
            size += len(chunk)
            check_packing(path, size, packed.tell())
