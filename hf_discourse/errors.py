"""The one exception that users are meant to see, and how it reaches them."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Libraries that are written in Rust or C++ pass on the system's words, but not as an OSError.
NO_ROOM = re.compile(
    "No space left on device|quota exceeded|File too large|not enough space|ENOSPC|EFBIG"
)


class DiscourseError(Exception):
    """Bad input or a failed request. The message is one line: the cause, then the fix."""


class InputTypeError(DiscourseError, TypeError):
    """A program gave something else than a text, as a table's missing value is."""


def error_at(path: Path | str, line: int, problem: object) -> DiscourseError:
    return DiscourseError(f"{path}:{line}: {problem}")


def first_line(error: BaseException) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


def printable(text: str) -> str:
    """Text that cannot send commands to a terminal: control characters are spelt out."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def complain(problem: object) -> None:
    print(f"error: {printable(str(problem))}", file=sys.stderr)


def remark(note: str) -> None:
    """Something that the user should know, and that stops nothing."""
    print(printable(note), file=sys.stderr)


@contextmanager
def reported() -> Iterator[None]:
    """Around a program: what a user can mend ends it with one line and status 1."""
    try:
        yield
    except DiscourseError as error:
        complain(error)
        sys.exit(1)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else first_line(error))
        sys.exit(1)
    except KeyboardInterrupt:
        complain("interrupted")
        sys.exit(130)
    except Exception as error:
        if not (full := NO_ROOM.search(str(error))):
            raise
        complain(f"the output cannot be written: {full[0]}; make room, and run this again")
        sys.exit(1)
