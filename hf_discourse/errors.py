"""The one exception that users are meant to see."""

from pathlib import Path


class DiscourseError(Exception):
    """Bad input or a failed request. The message is one line: the cause, then the fix."""


def error_at(path: Path | str, line: int, problem: object) -> DiscourseError:
    return DiscourseError(f"{path}:{line}: {problem}")


def first_line(error: BaseException) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)
