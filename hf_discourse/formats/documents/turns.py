"""A transcript as documents: one for each turn, with its speaker in `meta` and not in its text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import regex

from hf_discourse.core.document import Document, check_length
from hf_discourse.core.spans import UNSPACED, WIDE_PUNCTUATION
from hf_discourse.formats.tables.request import Request, spelt

WIDE = regex.compile(f"[{UNSPACED}{WIDE_PUNCTUATION}]")
NAMED = regex.compile(
    r"(\p{Lu}[\w.'’-]*(?: [\p{Lu}\d(][\w.'’()-]*){0,3}|\p{Han}[\w·]{0,7}) ?(?::\s+|：\s*|:$)"
)


@dataclass(frozen=True)
class Turn:
    speaker: str | None
    text: str
    meta: dict[str, Any] = field(default_factory=dict)
    id: str | None = None


def run_on(parts: Iterable[str]) -> str:
    """Parts of one text, with a space between them unless the script has none."""
    joined: list[str] = []
    for part in filter(None, parts):
        before = joined[-1][-1] if joined else "\n"
        is_tight = "\n" in (before, part[0]) or (WIDE.match(before) and WIDE.match(part))
        joined.append(part if is_tight else f" {part}")
    return "".join(joined).strip()


def by_speaker(parts: Iterable[tuple[str | None, str]]) -> list[Turn]:
    """What one speaker says with nobody in between is one turn."""
    groups = groupby((part for part in parts if part[1]), key=lambda part: part[0])
    return [Turn(speaker, run_on(text for _, text in group)) for speaker, group in groups]


def turn_documents(turns: Iterable[Turn], request: Request) -> Iterator[Document]:
    """A file that names no speaker is one document, like any other."""
    turns = [turn for turn in turns if turn.text]
    for number, turn in enumerate(turns, start=1):
        if len(turns) == 1 and not (turn.speaker or turn.id):
            document = Document(request.label, turn.text, meta=turn.meta)
        else:
            speaker = {"speaker": turn.speaker} if turn.speaker else {}
            meta = speaker | turn.meta | {"file": spelt(request.path.name)}
            document = Document(f"{request.label}#{turn.id or number}", turn.text, meta=meta)
        check_length(document)
        yield document
