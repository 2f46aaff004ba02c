"""What the reader of a file is asked for, and where it reports."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hf_discourse.errors import DiscourseError, remark
from hf_discourse.storage.streams import source_name

Rows = Iterator[tuple[int, dict[str, Any]]]
_MOST_LISTED, _LONGEST_LISTED = 40, 40


class NoColumnError(DiscourseError):
    """The table lacks a column that was asked for."""


class NoProseError(DiscourseError):
    """The file is sound, but of a kind that holds no text to parse. In a folder it is skipped."""


def stop(error: DiscourseError) -> None:
    raise error


@dataclass(frozen=True)
class Request:
    path: Path
    columns: Sequence[str]
    encoding: str = "utf-8"
    sheet: str | None = None
    reject: Callable[[DiscourseError], None] = stop
    note: Callable[[str], None] = remark
    hint: str = ""

    @property
    def name(self) -> str:
        return source_name(self.path)

    @property
    def label(self) -> str:
        """The name, as the id of a record."""
        return spelt(self.name)

    def respell(self, names: Iterable[str]) -> list[str]:
        """A name that differs from a wanted column only in case or spaces becomes that column."""
        names = list(names)
        wanted = {_fold(column): column for column in self.columns if column not in names}
        return [wanted.get(_fold(name), name) for name in names] if wanted else names

    def lacking(self, names: Iterable[str]) -> list[str]:
        present = self.respell(names)
        return [column for column in self.columns if column not in present]

    def no_column(self, names: Iterable[str], place: str | None = None) -> NoColumnError:
        names = [name for name in names if name]
        missing = " or ".join(map(repr, self.lacking(names)))
        return NoColumnError(
            f"{place or self.name}: has no column {missing}; its columns are {listed(names)}"
            + f"; {self.hint}" * bool(self.hint)
        )


def spelt(name: str) -> str:
    """A file's name need not be UTF-8, but a record must."""
    return name.encode(errors="backslashreplace").decode()


def listed(names: Sequence[str]) -> str:
    shown = [name[:_LONGEST_LISTED] for name in names[:_MOST_LISTED]]
    return ", ".join(shown + ["…"] * (len(names) > _MOST_LISTED)) or "none"


def _fold(name: str) -> str:
    plain = unicodedata.normalize("NFKC", name).replace("İ", "i").replace("ı", "i")
    return " ".join(plain.casefold().split())
