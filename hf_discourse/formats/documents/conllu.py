"""The running text of a CoNLL-U file: one document for each `# newdoc`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from conllu import TokenList, parse_token_and_metadata
from conllu.exceptions import ParseException

from hf_discourse.core.document import LONGEST_TEXT, Document, check_length, edit_document
from hf_discourse.errors import DiscourseError, error_at, first_line
from hf_discourse.formats.notes import is_masked
from hf_discourse.formats.spacing import natural_edits
from hf_discourse.formats.tables.request import Request
from hf_discourse.formats.token_files import COLUMN_COUNT
from hf_discourse.storage.streams import check_readable, numbered_lines, open_text

_NEW_DOCUMENT = ("newdoc", "newdoc id", "newdoc_id")
_META = "meta::"


def read_documents(request: Request) -> Iterator[Document]:
    label = request.label
    document, parts, length = Document(label, ""), list[str](), 0
    for number, sentence in _sentences(request):
        comments = sentence.metadata
        if key := next((key for key in _NEW_DOCUMENT if key in comments), None):
            yield from _finished(document, parts, request)
            meta = {k.removeprefix(_META): v for k, v in comments.items() if k.startswith(_META)}
            document = Document(comments[key] or f"{label}:{number}", "", meta=meta)
            parts, length = [], 0
        if parts and any(re.match(r"newpar\b", key) for key in comments):
            parts[-1] = "\n\n"
        if sentence and length <= LONGEST_TEXT:
            *words, gap = _words(sentence)
            text = comments.get("text") or "".join(words)
            # A sentence with no final mark, such as a heading, gets a line of its own.
            parts += [text, "\n" if text[-1:].isalnum() else gap]
            length += len(text)
    yield from _finished(document, parts, request)


def _finished(document: Document, parts: list[str], request: Request) -> Iterator[Document]:
    if not parts:
        return
    document = replace(document, text="".join(parts[:-1]))
    try:
        check_length(document, f"{request.name}: {document.id}")
        if is_masked(document.text):
            raise DiscourseError(f"{request.name}: {document.id}: its words are masked")
    except DiscourseError as error:
        request.reject(error)
    else:
        yield edit_document(document, natural_edits(document.text))


def _words(sentence: TokenList) -> list[str]:
    """Each word as written, then the gap after it. A range such as 1-2 stands for its parts."""
    words, covered = [], 0
    for token in sentence:
        id = token["id"]
        if (isinstance(id, tuple) and id[1] == "-") or (isinstance(id, int) and id > covered):
            covered = id[2] if isinstance(id, tuple) else covered
            words += [token["form"], "" if "SpaceAfter=No" in token["misc"].split("|") else " "]
    return words or [""]


def _sentences(request: Request) -> Iterator[tuple[int, TokenList]]:
    with open_text(request.path, request.encoding) as stream:
        lines = numbered_lines(stream, request.name)
        for is_gap, group in groupby(lines, key=lambda line: not line[1].strip()):
            if not is_gap:
                block = list(group)
                yield block[0][0], _parsed(block, request)


def _parsed(block: list[tuple[int, str]], request: Request) -> TokenList:
    """Only the columns that hold text are parsed, so a fault in the tree does no harm."""
    kept = []
    for number, line in block:
        check_readable(line, request.name, number, request.encoding)
        cells = line.rstrip("\r\n").split("\t")
        if line.startswith("#"):
            kept.append(line.strip())
        elif len(cells) != COLUMN_COUNT or not all(cells[:2]):
            problem = f"expected {COLUMN_COUNT} columns separated by tabs, found {len(cells)}"
            raise error_at(request.name, number, problem)
        else:
            kept.append("\t".join(" ".join(cells[i].split()) or "_" for i in (0, 1, -1)))
    try:
        return parse_token_and_metadata(
            "\n".join(kept),
            fields=["id", "form", "misc"],
            field_parsers={"misc": lambda cells, index: cells[index]},
        )
    except ParseException as error:
        raise error_at(request.name, block[0][0], first_line(error)) from None
