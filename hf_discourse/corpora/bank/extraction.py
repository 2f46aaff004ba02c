"""How running text is taken from each source's files. The bank's offsets depend on every detail."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

import regex
from markdown_it import MarkdownIt

from hf_discourse.storage.files import BOM, read_text

NTREX_IDS = "DOCUMENT_IDS.tsv"
_TEI = "{http://www.tei-c.org/ns/1.0}"
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_ENDS_A_SENTENCE = regex.compile(r"[.!?:;,。！？：；，、؟،।]\W*$")
_FRONT_MATTER = regex.compile(r"(?s)\A---\n.*?\n---\n")


@dataclass(frozen=True)
class Block:
    """A paragraph, heading or list item. `lead` is what precedes its text, such as a speaker."""

    text: str
    kind: str = "paragraph"
    lead: str = ""


Parts = dict[str, list[Block]]
"""A file's separate texts by name, such as its articles or speeches."""


def join(blocks: Sequence[Block]) -> str:
    return "\n\n".join(block.lead + block.text for block in blocks)


def _read(path: Path) -> str:
    return read_text(path).replace(BOM, "")


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _markdown(path: Path) -> Iterator[Block]:
    """Code and HTML blocks come out empty, to mark where the running text breaks off."""
    tokens = MarkdownIt("commonmark").parse(_FRONT_MATTER.sub("", _read(path)))
    for index, token in enumerate(tokens):
        if token.type in ("fence", "code_block", "html_block"):
            yield Block("")
        elif token.type == "inline":
            words = (
                child.content if child.type in ("text", "code_inline") else " "
                for child in token.children or ()
                if child.type in ("text", "code_inline", "softbreak", "hardbreak")
            )
            text = _spaced("".join(words))
            if tokens[index - 1].type == "heading_open":
                yield Block(text, "heading")
            elif tokens[index - 2].type == "list_item_open":
                yield Block(text, "item", "- ")
            else:
                yield Block(text)


def _article(path: Path) -> Parts:
    """Without its asides and pictures, which the text reads past."""
    return {"": [block for block in _markdown(path) if block.text]}


def _textbook(path: Path) -> Parts:
    return {"": list(_markdown(path))}


def _story(path: Path) -> Parts:
    """Empty headings turn the pages, and a closing list holds the credits."""
    return {"": [block for block in _markdown(path) if block.text and block.kind != "item"]}


def _transcript(path: Path) -> Parts:
    blocks, speaker, named = [], "", ""
    for block in _markdown(path):
        if block.kind == "heading":
            speaker = block.text + " " * block.text.endswith(":")
        elif block.text:
            blocks.append(Block(block.text, lead=speaker if speaker != named else ""))
            named = speaker
    return {"": blocks}


def _lines(path: Path) -> Parts:
    return {"": [Block(_spaced(line)) for line in _read(path).split("\n") if line.strip()]}


def _squad(path: Path) -> Parts:
    return {
        str(index): [Block(_spaced(p["context"].replace(BOM, ""))) for p in article["paragraphs"]]
        for index, article in enumerate(json.loads(_read(path))["data"])
    }


def _speeches(path: Path) -> Parts:
    utterances = ElementTree.fromstring(path.read_bytes()).iter(f"{_TEI}u")
    turns = (list(turn) for _, turn in groupby(utterances, key=lambda u: u.get("who")))
    return {
        turn[0].attrib[_XML_ID]: [
            Block(_spaced(seg.text or "")) for u in turn for seg in u.iter(f"{_TEI}seg")
        ]
        for turn in turns
    }


def _news(path: Path) -> Parts:
    """One sentence a line; a document's first is its headline, as is any that lacks a stop."""
    ids = _read(path.parent.parent / NTREX_IDS).split()
    space = "" if regex.search("zho|jpn", path.name) else " "
    lines = zip(ids, map(_spaced, _read(path).split("\n")), strict=False)
    documents = ([line for _, line in rows] for _, rows in groupby(lines, key=lambda row: row[0]))
    parts = {}
    for index, (headline, *body) in enumerate(documents):
        blocks = [Block(headline, "heading")]
        if ".tha." in path.name:
            # Thai has no full stop, so only the line ends keep its sentences apart.
            parts[str(index)] = blocks + [Block(line) for line in body]
            continue
        for is_prose, run in groupby(body, key=lambda line: bool(_ENDS_A_SENTENCE.search(line))):
            texts = list(run)
            blocks += (
                [Block(space.join(texts))] if is_prose else [Block(t, "heading") for t in texts]
            )
        parts[str(index)] = blocks
    return parts


EXTRACTORS: dict[str, Callable[[Path], Parts]] = {
    "cmrc2018": _squad,
    "d2l-tr": _textbook,
    "global-asp": _story,
    "ntrex": _news,
    "onestop": _lines,
    "opensource-guide": _article,
    "parlamint-tr": _speeches,
    "transcripts": _transcript,
    "xquad": _squad,
}
