"""One self-contained page, on which relations are read and corrected."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any, TextIO

from hf_discourse.core.document import SENSELESS_TYPES, SIGNALLED_TYPES, TYPES, Document
from hf_discourse.core.meanings import MEANINGS
from hf_discourse.core.senses import LEVEL1, LEVEL2, LEVEL3
from hf_discourse.formats.pages.rendering import render_page, short_names

_TEMPLATE = Path(__file__).parent / "pages" / "viewer.html.jinja"
VIEWER_MODULES = (
    "data.js",
    "memory.js",
    "relations.js",
    "records.js",
    "store.js",
    "work.js",
    "filters.js",
    "drawing.js",
    "edges.js",
    "selection.js",
    "current.js",
    "lists.js",
    "editor.js",
    "printing.js",
    "viewer.js",
)
_WRITTEN_BY_THE_PAGE = ("text", "relations", "unattached", "checked")
_SCHEME = {
    "types": TYPES,
    "signalled": SIGNALLED_TYPES,
    "senseless": SENSELESS_TYPES,
    "level1": LEVEL1,
    "level2": LEVEL2,
    "level3": LEVEL3,
    "meanings": MEANINGS,
}


def write_documents(documents: Iterable[Document], stream: TextIO) -> None:
    """The page is the only copy, and may be passed on, so it keeps no full path."""
    held = list(documents)
    names = short_names(document.id for document in held)
    stream.write(render([replace(document, id=names[document.id]) for document in held]))


def notebook_frame(document: Document) -> str:
    """In a frame, the page's script and styles cannot touch the notebook, or save a file."""
    height = min(640, 260 + len(document.text) // 3)
    page = escape(render([document], editable=False))
    return (
        f'<iframe sandbox="allow-scripts" title="Discourse relations" '
        f'style="width:100%;height:{height}px;border:0" srcdoc="{page}"></iframe>'
    )


def render(documents: list[Document], editable: bool = True) -> str:
    return render_page(_TEMPLATE, **viewer_values(documents, editable))


def viewer_values(documents: list[Document], editable: bool = True) -> dict[str, Any]:
    names = short_names(document.id for document in documents)
    entries = [_entry(document, names[document.id]) for document in documents]
    seen = Counter[str]()
    for document, entry in zip(documents, entries, strict=True):
        # The browser keeps work under this key, which outlives a change to the relations.
        key = _digest([document.id, document.text])
        entry["key"] = f"{key}-{seen[key]}"
        seen[key] += 1
    data = {"key": _digest(entries), "editable": editable, "scheme": _SCHEME, "documents": entries}
    return {"data": data, "documents": documents, "modules": VIEWER_MODULES}


def page_relations(document: Document) -> list[dict[str, Any]]:
    unattached = [relation.to_dict() | {"unattached": True} for relation in document.unattached]
    return [relation.to_dict() for relation in document.relations] + unattached


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:24]


def _entry(document: Document, name: str) -> dict[str, Any]:
    record = document.to_dict()
    fixed = {k: v for k, v in record.items() if k not in _WRITTEN_BY_THE_PAGE}
    return {
        "name": name,
        # The page never parses these keys, since JavaScript would round a long number in `meta`.
        "fixed": json.dumps(fixed, ensure_ascii=False),
        "text": document.text,
        "passage": document.passage if document.sample else None,
        "layers": sorted(document.layers),
        "relations": page_relations(document),
        "checked": document.checked,
    }
