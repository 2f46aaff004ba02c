"""CoNLL-U token files, as DISRPT (`.conllu`, `.tok`) and GUM write them.

`conllu` parses the ids and the comments. Its reader of whole sentences is not used: we need each
token's line number, to name it in an error and to change that line alone, and it would also split a
field at two spaces, pass a short row, and keep only one of a repeated key such as `Seg`.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import regex
from conllu.exceptions import ParseException
from conllu.parser import parse_id_value, parse_pair_value

from hf_discourse.core.spans import Span, apply_edits
from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats.notes import is_masked
from hf_discourse.formats.spacing import natural_edits
from hf_discourse.storage.files import read_lines

COLUMN_COUNT = 10
_NEW_DOCUMENT = ("newdoc", "newdoc id", "newdoc_id")
_TAGS = {
    "conn=b-conn": "B",
    "conn=i-conn": "I",
    "conn=o": "O",
    "seg=b-conn": "B",
    "seg=i-conn": "I",
}


@dataclass
class Token:
    form: str
    tag: str
    line: int
    space_after: bool = True
    starts_paragraph: bool = False
    spelling: str | None = None
    """In the text, if that is not its form: of Italian *al*, *a* has all and *il* nothing."""


@dataclass
class TokenDocument:
    id: str
    line: int
    tokens: list[Token] = field(default_factory=list)
    has_tag_keys: bool = False

    @property
    def masked(self) -> bool:
        return is_masked("".join(token.form for token in self.tokens))

    @cached_property
    def natural(self) -> tuple[str, list[Span]]:
        """The text as it would be typed, and where each token lies in it."""
        text, spans = join_tokens(self.tokens)
        text, offsets = apply_edits(text, natural_edits(text))
        moved: list[Span] = []
        for span in spans:
            # The second half of a contraction has no characters of its own.
            end = moved[-1][1] if moved else 0
            moved.append(next(iter(offsets.move((span,))), (end, end)))
        return text, moved


def join_tokens(tokens: Sequence[Token]) -> tuple[str, list[Span]]:
    """Join tokens with the spacing that their file records."""
    parts, spans, length = [], [], 0
    for index, token in enumerate(tokens):
        gap = ""
        if index and token.starts_paragraph:
            gap = "\n\n"
        elif index and tokens[index - 1].space_after:
            gap = " "
        spelling = token.form if token.spelling is None else token.spelling
        parts.append(gap + spelling)
        length += len(parts[-1])
        spans.append((length - len(spelling), length))
    return "".join(parts), spans


def tagged_runs(tags: Iterable[str]) -> list[Span]:
    """Token ranges of the connectives. An I that follows O begins one."""
    runs: list[Span] = []
    for index, tag in enumerate(tags):
        if tag == "I" and runs and runs[-1][1] == index:
            runs[-1] = (runs[-1][0], index + 1)
        elif tag != "O":
            runs.append((index, index + 1))
    return runs


def read_token_file(path: Path, encoding: str = "utf-8") -> list[TokenDocument]:
    documents: list[TokenDocument] = []
    new_paragraph = False
    word, word_start, word_end, word_space = "", 0, 0, True  # the multiword range being read
    for number, line in read_lines(path, encoding):
        if line.startswith("#"):
            key, value = parse_pair_value(line[1:])
            if key in _NEW_DOCUMENT:
                documents.append(TokenDocument(value or f"{path.stem}-{number}", number))
            new_paragraph |= regex.match(r"newpar\b", key) is not None
            continue
        if not line.strip():
            continue
        token_id, form, keys = _read_row(line, path, number)
        space_after = "SpaceAfter=No" not in keys
        if isinstance(token_id, tuple):  # a multiword range such as 1-2, or an empty node
            if token_id[1] == "-":
                word, word_start, word_end, word_space = form, token_id[0], token_id[2], space_after
            continue
        if word_end:
            space_after = space_after and word_space and token_id >= word_end
        if not documents:
            documents.append(TokenDocument(path.stem, number))
        tag = _read_tag(keys, path, number)
        documents[-1].has_tag_keys |= tag is not None
        token = Token(form, tag or "O", number, space_after, new_paragraph)
        documents[-1].tokens.append(token)
        if 0 < word_end <= token_id:
            _spell_as_one(documents[-1].tokens[word_start - word_end - 1 :], word)
            word_end = 0
        new_paragraph = False
    if not any(document.tokens for document in documents):
        raise DiscourseError(f"{path}: holds no tokens")
    return documents


def _spell_as_one(parts: list[Token], word: str) -> None:
    if "".join(part.form for part in parts) != word and not is_masked(word):
        for index, part in enumerate(parts):
            part.spelling = "" if index else word


def is_tag_key(key: str) -> bool:
    return key.lower().startswith("conn=") or key.lower() in _TAGS


def _read_row(
    line: str, path: Path, number: int
) -> tuple[int | tuple[int, str, int], str, list[str]]:
    """A row's id, its form, and the keys of its last column."""
    columns = line.rstrip().split("\t")
    if len(columns) != COLUMN_COUNT:
        problem = f"expected {COLUMN_COUNT} columns separated by tabs, found {len(columns)}"
        raise error_at(path, number, problem)
    with suppress(ParseException):
        if (token_id := parse_id_value(columns[0])) is not None and columns[1]:
            return token_id, columns[1], columns[-1].split("|")
    raise error_at(path, number, "expected a token number, then the token")


def _read_tag(keys: list[str], path: Path, number: int) -> str | None:
    for key in filter(is_tag_key, keys):
        if key.lower() not in _TAGS:
            raise error_at(path, number, f"unknown tag {key!r}; expected Conn=B-conn, I-conn or O")
        return _TAGS[key.lower()]
    return None
