"""The other end of the editor's store: its work on a text or a passage, read and saved."""

from dataclasses import replace
from typing import Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel

from hf_discourse.app.study.records import key_of
from hf_discourse.app.study.work_file import Work, WorkFile
from hf_discourse.app.workbench import Bench, Workbench, found
from hf_discourse.core.document import Document
from hf_discourse.errors import DiscourseError
from hf_discourse.formats.html import page_relations, viewer_values
from hf_discourse.formats.jsonl import from_record

routes = APIRouter(prefix="/work")
Kind = Literal["texts", "passages"]


class Labels(BaseModel):
    """The part of a record that the editor changes."""

    relations: list[dict[str, Any]]
    unattached: list[dict[str, Any]] = []
    checked: bool = False


class Save(BaseModel):
    revision: str | None
    tab: str
    record: Labels
    """With only what is finished, so that no command counts half a relation."""
    state: dict[str, Any]
    history: dict[str, Any]
    changed: bool
    unfinished: bool


def editor_values(bench: Workbench, kind: Kind, key: str) -> dict[str, Any]:
    """The page holds what the parser gave, which Discard goes back to, and the work beside it."""
    parsed = _parsed(bench, kind, key)
    kept = load(bench, kind, key, text := key_of(parsed))
    return viewer_values([parsed]) | {"kept": kept | {"address": f"/work/{kind}/{key}/{text}"}}


@routes.get("/{kind}/{key}/{text}")
def load(bench: Bench, kind: Kind, key: str, text: str) -> dict[str, Any]:
    parsed, work = _parsed(bench, kind, key, text), _file(bench, kind).all().get(key)
    # Work that was all undone must not hide a later parse.
    if not work or (work.is_undone and work.document.all_relations != parsed.all_relations):
        return {"revision": work and work.revision, "state": None, "history": None}
    state = work.editor.get("state") or {
        "relations": [
            relation | {"number": number, "rank": relation["score"]}
            for number, relation in enumerate(page_relations(work.document))
        ],
        "checked": work.document.checked,
    }
    return {"revision": work.revision, "state": state, "history": work.editor.get("history")}


@routes.put("/{kind}/{key}/{text}")
def save(bench: Bench, kind: Kind, key: str, text: str, asked: Save) -> dict[str, str]:
    file = _file(bench, kind)
    with file.lock:
        parsed, earlier = _parsed(bench, kind, key, text), file.all().get(key)
        editor = asked.model_dump(exclude={"revision", "record"})
        if kind == "passages":
            editor["drawn"] = Labels(**parsed.to_dict()).model_dump()
        if earlier and earlier.status and asked.changed:  # it may correct an older parse
            parsed = replace(parsed, model=earlier.document.model)
        work = Work(_labelled(parsed, asked.record), editor)
        file.save(work, asked.revision)
    return {"revision": work.revision}


def _file(bench: Workbench, kind: Kind) -> WorkFile:
    return bench.study.corrections if kind == "texts" else bench.study.sample.passages


def _parsed(bench: Workbench, kind: Kind, key: str, text: str | None = None) -> Document:
    """`text` names what a page's offsets count in. A new drawing can change the context."""
    if kind == "texts":
        return found(bench.study.parsed.get(key), "that text").document
    work = found(bench.study.sample.passages.all().get(key), "that passage")
    if text not in (None, key_of(work.document)):
        raise DiscourseError("this passage has been drawn again since the page was loaded")
    drawn = work.editor.get("drawn")
    return _labelled(work.document, Labels(**drawn)) if drawn else work.document


def _labelled(document: Document, labels: Labels) -> Document:
    try:
        read = from_record({"id": document.id, "text": document.text, **labels.model_dump()})
    except ValueError as problem:
        raise DiscourseError(str(problem)) from None
    return replace(
        document, relations=read.relations, unattached=read.unattached, checked=read.checked
    )
