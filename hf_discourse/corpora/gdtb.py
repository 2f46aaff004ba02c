"""GDTB, in the layout of the GUM repository."""

from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import regex

from hf_discourse.core.document import Document, edit_document
from hf_discourse.corpora.corpus import Splits
from hf_discourse.corpora.pairs import read_pair
from hf_discourse.errors import DiscourseError
from hf_discourse.formats.notes import Note
from hf_discourse.formats.token_files import read_token_file
from hf_discourse.storage.files import read_lines

# GUM's LICENSE.txt gives these a licence that allows commercial use.
_OPEN_GENRES = "GUM_(academic|bio|court|interview|news|voyage)_"


def read_open_genres(root: Path, notes: list[Note], encoding: str) -> Splits:
    return read_gdtb(root, notes, encoding, _OPEN_GENRES)


def read_gdtb(root: Path, notes: list[Note], encoding: str, names: str = "") -> Splits:
    folder = root / "rst" / "gdtb" / "pdtb"
    splits: Splits = defaultdict(list)
    split = ""
    for _, line in read_lines(root / "splits.md", encoding):
        if line.startswith("## "):
            split = line[3:].strip()
        elif listed := regex.fullmatch(r"\s*\* (\w+)\s*", line):
            name = listed[1]
            raw, gold = folder / "raw" / "00" / name, folder / "gold" / "00" / name
            if (split == "test2" and not gold.exists()) or not regex.match(names, name):
                continue
            for document in read_pair(name, raw, [gold], notes, encoding):
                splits[split].append(_respace(document, root / "dep" / f"{name}.conllu", encoding))
    return splits


def _respace(document: Document, conllu: Path, encoding: str) -> Document:
    """The raw text is the tokens joined by spaces; the CoNLL-U file has the real spacing."""
    tokens = [token for part in read_token_file(conllu, encoding) for token in part.tokens]
    if " ".join(token.form for token in tokens) != document.text.rstrip():
        raise DiscourseError(f"{conllu}: its tokens differ from the raw text of {document.id}")
    edits, end = [], 0
    for token, following in pairwise(tokens):
        end += len(token.form) + 1
        if following.starts_paragraph or not token.space_after:
            edits.append((end - 1, end, "\n\n" if following.starts_paragraph else ""))
    return edit_document(document, edits)
