"""What a reader sees of a Markdown file, less its code blocks and addresses."""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from html.entities import html5
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from hf_discourse.core.document import Document
from hf_discourse.formats.documents.declared import read_declared
from hf_discourse.formats.documents.html import Block, blocks_of
from hf_discourse.formats.documents.turns import NAMED, WIDE, Turn, by_speaker, turn_documents
from hf_discourse.formats.tables.request import Request

_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+) *\n(?=#.*\n[\w-]+ ?[:=]|[\w\"-]+ ?[:=\n])(?s:.*?\n)??(\1|\.\.\.) *$", re.M
)
_ADDRESS = re.compile(
    r" ?(?:\((?:https?://|www\.)[!-~]+?\)|\b(?:https?://|www\.)[!-~]*[\w/=#]"
    r"|(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+)",
    re.ASCII,
)
_TEMPLATE = re.compile(r"\{%[^{}]*%\}|\{[:#][^{}]*\}")  # Jekyll's tags, and a heading's anchor
_FENCE = re.compile(r"^ *:{3,}.*", re.M)  # around a box, in Pandoc, Quarto and Docusaurus
_TEX = re.compile(r"\\(?:left|right|[A-Za-z]+(?=\{)|([A-Za-z]+)|[,;! ]|)|[{}]")
# CommonMark does not see bold type that ends in punctuation and has a letter right after it.
_BOLD = re.compile(r"\*\*(\S[^*\n]*)\*\*")
_LEFT_OUT = (
    *("math_block", "math_block_label", "math_inline_double"),
    *("footnote_ref", "footnote_anchor"),
)
_LONGEST_NAME = 40


def read_documents(request: Request) -> Iterator[Document]:
    page = _as_html(_FENCE.sub("", _FRONT_MATTER.sub("", read_declared(request))))
    blocks = [
        Block(block.tag, text)
        for block in blocks_of(page, request, unshown={"pre", "s", "del"})
        if (text := _prose(block.text))
    ]
    if turns := _turns(blocks):
        request.note(f"{request.name}: is read as a transcript, with a document for each turn")
    whole = Turn(None, "\n\n".join(block.text for block in blocks))
    yield from turn_documents(turns or [whole], request)


def _prose(text: str) -> str:
    return _ADDRESS.sub("", _TEMPLATE.sub("", _BOLD.sub(r"\1", text))).strip()


def _as_html(text: str) -> str:
    markdown = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    markdown.use(footnote_plugin).use(tasklists_plugin).use(admon_plugin)
    markdown.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)

    def html_block(_: Any, tokens: Any, index: int, *rest: Any) -> str:
        content = tokens[index].content
        return markdown.renderInline(content) if 'markdown="1"' in content else content

    for rule in _LEFT_OUT:
        markdown.add_render_rule(rule, lambda *_: "")
    markdown.add_render_rule("math_inline", lambda _, tokens, i, *rest: _formula(tokens[i].content))
    markdown.add_render_rule("softbreak", _line_end)
    markdown.add_render_rule("html_block", html_block)
    return markdown.render(text)


def _formula(source: str) -> str:
    """Without TeX's markup. HTML has the same names for Greek letters and most signs."""

    def shown(command: re.Match[str]) -> str:
        sign = html5.get(f"{command[1]};", "")
        return sign if sign >= "Α" or sign in ("×", "±") else command[1] or ""

    return escape(_TEX.sub(shown, source))


def _line_end(_: Any, tokens: Any, index: int, *rest: Any) -> str:
    """Chinese is wrapped where it has no space."""
    before = tokens[index - 1].content
    after = "".join(token.content for token in tokens[index + 1 : index + 3])
    return "" if WIDE.match(before[-1:]) and WIDE.match(after) else "\n"


def _turns(blocks: list[Block]) -> list[Turn]:
    """Of a transcript: names head most of its sections or paragraphs, and they take turns."""
    titles = []
    while blocks and blocks[0].is_heading and not _heading_name(blocks[0]):
        titles.append(blocks[0].text)
        blocks = blocks[1:]
    headings = [block for block in blocks if block.is_heading]
    by_heading = sum(bool(_heading_name(block)) for block in headings) > 0.9 * len(headings)
    parts, speaker, named = list[tuple[str | None, str]](), None, 0
    for block in blocks:
        text = block.text
        if by_heading and (name := _heading_name(block)):
            speaker, text = name, ""
        elif not by_heading and block.tag == "p" and (found := NAMED.match(text)):
            speaker, text, named = found[1], text[found.end() :], named + 1
        parts.append((speaker, text and f"\n\n{text}"))
    turns = by_speaker(parts)
    speakers = [turn.speaker for turn in turns if turn.speaker]
    if len(set(speakers)) < len(speakers) and (by_heading or 2 * named > len(blocks)):
        return [replace(turn, meta={"title": titles[0]} if titles else {}) for turn in turns]
    return []


def _heading_name(block: Block) -> str | None:
    is_name = block.is_heading and block.text.endswith((":", "："))
    return block.text[:-1].strip() if is_name and len(block.text) <= _LONGEST_NAME else None
