"""Leaving out of what is published whatever tells of the user's machine or informants."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

import regex

from hf_discourse.core.document import Document
from hf_discourse.corpora.catalogue import CATALOGUE
from hf_discourse.corpora.corpus import Corpus
from hf_discourse.errors import DiscourseError

_ROOTED = regex.compile(r"(?:\w[\w-]*=)?(?:[/\\~]|\.\.?[/\\]|[A-Za-z]:[/\\]|file:)")
_FILE_IN_A_FOLDER = regex.compile(r"(?!https?:).*[/\\][^/\\]+\.[A-Za-z]\w{0,6}(?:[:#].*)?")


def without_folders(value: Any) -> Any:
    """Each path from a root or a home, at any depth of a recipe or a field, as its last part."""
    if isinstance(value, dict):
        return {key: without_folders(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(without_folders, value))
    is_path = isinstance(value, str) and _ROOTED.match(value)
    return PureWindowsPath(value).name if is_path else value  # which takes either slash


def for_publishing(corpora: Collection[Corpus], fields: Collection[str]) -> list[Corpus]:
    """Of a user's own corpus, only the named fields of `meta`, under ids that are no paths."""
    documents = (d for corpus in corpora for split in corpus.splits.values() for d in split)
    known = {key for document in documents for key in document.meta}
    if unknown := sorted(set(fields) - known):
        listed = ", ".join(sorted(known)) or "none"
        raise DiscourseError(f"no document has the field {unknown[0]!r}; they have {listed}")
    return [corpus if _is_ours(corpus) else _discreet(corpus, fields) for corpus in corpora]


def _is_ours(corpus: Corpus) -> bool:
    entry = CATALOGUE.get(corpus.name)
    return bool(entry and entry.origin.title == corpus.origin.title and not entry.folders)


def _discreet(corpus: Corpus, fields: Collection[str]) -> Corpus:
    given = dict.fromkeys(d.id for documents in corpus.splits.values() for d in documents)
    paths = {id: None for id in given if _ROOTED.match(id) or _FILE_IN_A_FOLDER.fullmatch(id)}
    ids = {id: id for id in given if id not in paths}
    taken, copies = set(ids), dict[str, int]()
    for path in paths:
        id = name = PureWindowsPath(path).name
        while id in taken:
            copies[name] = copies.get(name, 1) + 1
            id = f"{name}-{copies[name]}"
        taken.add(ids.setdefault(path, id))

    def discreet(document: Document) -> Document:
        meta = {key: value for key, value in document.meta.items() if key in fields}
        return replace(document, id=ids[document.id], meta=without_folders(meta))

    return replace(corpus, splits={s: list(map(discreet, ds)) for s, ds in corpus.splits.items()})
