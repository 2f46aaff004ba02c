"""`nlp.add_pipe("hf_discourse")`. spaCy imports this whenever it starts, so it stays light."""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from hf_discourse.core.document import Document, Relation

if TYPE_CHECKING:
    from hf_discourse.parsing.engine import Engine
    from hf_discourse.parsing.model_choice import ModelChoice

GROUP = "connectives"
_DEFAULTS = {
    **dict.fromkeys(("model", "revision", "device", "convention")),
    **{"backend": "auto", "lines": "auto", "min_score": 0.0},
}


@Language.factory("hf_discourse", default_config=_DEFAULTS, assigns=["doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    revision: str | None,
    backend: Any,
    device: str | None,
    convention: str | None,
    lines: Any,
    min_score: float,
) -> "DiscourseComponent":
    from hf_discourse.parsing.model_choice import ModelChoice
    from hf_discourse.parsing.options import ParseOptions

    add_extensions()
    options = ParseOptions(convention, lines, min_score)
    return DiscourseComponent(ModelChoice(model, revision, backend, device, options=options))


def add_extensions() -> None:
    """Not done on import, which would take these names from every program that uses spaCy."""
    Doc.set_extension("relations", getter=_relations, force=True)
    Span.set_extension("offsets", getter=_offsets, force=True)


class DiscourseComponent:
    """The model is loaded for the first text, as `from_disk` may yet say where it is."""

    def __init__(self, model: "ModelChoice") -> None:
        self._model = model

    @cached_property
    def _engine(self) -> "Engine":
        return self._model.load()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        """spaCy's `batch_size` counts texts, however long. The parser batches their windows."""
        docs, ahead = tee(docs)
        parses = self._engine.parse(Document(str(i), doc.text) for i, doc in enumerate(ahead))
        return (_annotated(doc, parse) for parse, doc in zip(parses, docs, strict=True))

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        """A model in a folder is copied. The bundled one, or one on the Hub, is only named."""
        folder = Path(path)
        source = Path(self._model.name or "").expanduser()
        if source.resolve() == folder.resolve():
            return
        files = [file for file in self._model.own_files if file.parent == source]
        folder.mkdir(parents=True, exist_ok=True)
        for stale in replace(self._model, name=str(folder)).own_files:
            stale.unlink(missing_ok=True)
        for file in files:
            shutil.copyfile(file, folder / file.name)

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> "DiscourseComponent":
        saved = replace(self._model, name=str(Path(path).resolve()))
        if saved.own_files:
            self._model = saved
            self.__dict__.pop("_parser", None)
        return self


def _annotated(doc: Doc, parse: Document) -> Doc:
    """All is kept in the span group, which `DocBin` stores even without the user's data."""
    spans = []
    for relation in parse.all_relations:
        label = next(iter(relation.senses), relation.type or "")
        for start, end in relation.connective:
            if span := doc.char_span(start, end, label, alignment_mode="expand"):
                span.id_ = f"{start}..{end}"
                spans.append(span)
    stored = {"relations": [relation.to_dict() for relation in parse.all_relations]}
    doc.spans[GROUP] = SpanGroup(doc, name=GROUP, attrs=stored, spans=sorted(spans, key=_offsets))
    return doc


def _relations(doc: Doc) -> tuple[Relation, ...]:
    def restored(fields: dict[str, Any]) -> Relation:
        spans = {key: tuple(map(tuple, fields[key])) for key in ("connective", "arg1", "arg2")}
        own: dict[str, Any] = fields | spans | {"senses": tuple(fields["senses"])}
        return Relation(**own)

    stored = doc.spans[GROUP].attrs.get("relations", ()) if GROUP in doc.spans else ()
    return Document("", doc.text, tuple(map(restored, stored))).relations


def _offsets(span: Span) -> tuple[int, int]:
    """A connective's own characters, which may be only a part of its tokens."""
    start, dots, end = span.id_.partition("..")
    is_ours = dots and start.isdecimal() and end.isdecimal()
    return (int(start), int(end)) if is_ours else (span.start_char, span.end_char)
