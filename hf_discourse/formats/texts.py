"""The texts that a user gives the parser: files, folders, JSON Lines and standard input."""

import codecs
import io
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Literal, TextIO

import regex

from hf_discourse.core.document import LONGEST_TEXT, Document, check_length
from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats.jsonl import parse_line
from hf_discourse.storage.files import BOM, NAME_THE_ENCODING, visible_files

InputFormat = Literal["auto", "text", "jsonl"]
STDIN = Path("-")
RECORD_SUFFIXES = (".jsonl", ".ndjson", ".json")
TEXT_SUFFIXES = ("", ".txt", ".text", ".md")
# Bytes that the encoding cannot read arrive as lone surrogates.
_UNREADABLE = regex.compile(r"[\0\p{Cs}]")
_OPENS_RECORD = regex.compile(r'\ufeff?\s*\{\s*"')


def list_sources(paths: Iterable[Path], note: Callable[[str], None]) -> list[Path]:
    """The files to read. A folder gives its text and JSON Lines files, at any depth."""
    sources = []
    for path in paths:
        if path == STDIN or not path.is_dir():
            sources.append(path)
            continue
        files = visible_files(path)
        known = [file for file in files if file.suffix.lower() in TEXT_SUFFIXES + RECORD_SUFFIXES]
        if not known:
            raise DiscourseError(f"{path}: holds no .txt, .md or .jsonl files")
        for other in sorted(set(files) - set(known)):
            note(f"{other}: skipped; name it on the command line if it is plain text")
        sources += known
    return sources


def read_texts(
    sources: Iterable[Path],
    reject: Callable[[DiscourseError], None],
    encoding: str = "utf-8",
    input_format: InputFormat = "auto",
) -> Iterator[Document]:
    """Stream documents. A bad file or line goes to `reject`, and reading goes on."""
    _check_encoding(encoding)
    for path in sources:
        name = "stdin" if path == STDIN else str(path)
        try:
            with _open(path, encoding) as stream:
                kind = input_format
                if kind == "auto" and path.suffix:
                    kind = "jsonl" if path.suffix.lower() in RECORD_SUFFIXES else "text"
                yield from _read(stream, name, kind, reject)
        except OSError as error:
            reject(DiscourseError(f"{name}: {error.strerror}"))
        except UnicodeError:
            reject(DiscourseError(f"{name}: not valid {encoding}; {NAME_THE_ENCODING}"))
        except DiscourseError as error:
            reject(error)


def stream_lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """Numbered lines without the space around them, from a file of any size."""
    _check_encoding(encoding)
    try:
        with _open(path, encoding) as stream:
            for number, line in enumerate(stream, start=1):
                _check_readable(line, str(path), number, encoding)
                yield number, line.removeprefix(BOM).strip()
    except UnicodeError:
        raise DiscourseError(f"{path}: not valid {encoding}; {NAME_THE_ENCODING}") from None


def given_text(text: str, id: str) -> Document:
    if _UNREADABLE.search(text):
        raise DiscourseError("--text is not valid UTF-8; put it in a file, and give --encoding")
    return Document(id, text)


def _check_encoding(encoding: str) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), codecs.lookup(encoding).name)
    except LookupError:
        raise DiscourseError(f"unknown --encoding {encoding!r}") from None


def _open(path: Path, encoding: str) -> TextIO:
    data = sys.stdin.buffer if path == STDIN else path.open("rb")
    return io.TextIOWrapper(data, encoding, errors="surrogateescape", newline="")


def _read(
    stream: TextIO, name: str, kind: InputFormat, reject: Callable[[DiscourseError], None]
) -> Iterator[Document]:
    head = [""]
    while kind == "auto":
        head.append(stream.readline())
        if not head[-1] or head[-1].removeprefix(BOM).strip():
            kind = "jsonl" if _OPENS_RECORD.match(head[-1]) else "text"
    label = name.encode(errors="backslashreplace").decode()
    if kind == "text":
        text = "".join(head) + stream.read(LONGEST_TEXT + 1)
        _check_readable(text, name, 1, stream.encoding)
        check_length(document := Document(label, text))
        yield document
        return
    for number, line in enumerate(chain(head[1:], stream), start=1):
        try:
            _check_readable(line, name, number, stream.encoding)
            if line := line.removeprefix(BOM).strip():
                record = parse_line(line, f"{label}:{number}")
                check_length(document := Document(record["id"], record["text"]), f"{name}:{number}")
                yield document
        except ValueError as problem:
            reject(error_at(name, number, problem))
        except DiscourseError as error:
            if "\0" in line:  # UTF-16 or binary, so every other line would fail as well
                raise
            reject(error)


def _check_readable(text: str, name: str, line: int, encoding: str) -> None:
    if bad := _UNREADABLE.search(text):
        line += text.count("\n", 0, bad.start())
        raise error_at(name, line, f"not plain text in {encoding}; {NAME_THE_ENCODING}")
