"""Putting existing documents in the page."""

import sys
import webbrowser
from pathlib import Path

from hf_discourse.errors import DiscourseError, remark
from hf_discourse.exploring.filters import Filters
from hf_discourse.exploring.sampling import reservoir
from hf_discourse.exploring.sources import Sources
from hf_discourse.formats.html import render
from hf_discourse.storage.files import check_not_input, write_text

_MOST_RELATIONS = 300_000


def write_viewer(
    sources: Sources, filters: Filters, target: Path | None, sample: int | None, seed: int
) -> None:
    """With no target, the page is named after its source, and shown if there is someone to see."""
    stem = Path(sources.names[0]).name.partition(".")[0].strip("-") or "page"
    page = target or Path(f"{stem}.html")
    if page.suffix.lower() not in (".html", ".htm"):
        raise DiscourseError(f"{page}: end the name in .html")
    if not target and page.exists():
        raise DiscourseError(f"{page} exists; open it, or write over it with -o {page}")
    check_not_input(page, sources.paths)
    found = (entry.document for entry in filters.documents(sources))
    documents, relations = [], 0
    for document in reservoir(found, sample, seed, lambda each: each) if sample else found:
        documents.append(document)
        relations += len(document.relations)
        if relations > _MOST_RELATIONS:
            raise DiscourseError(
                f"a page holds at most {_MOST_RELATIONS:,} relations; choose documents with "
                "--sample or --where"
            )
    write_text(page, render(documents))
    remark(f"Open {page} in a browser")
    if not target and sys.stdout.isatty():
        webbrowser.open(page.resolve().as_uri())
