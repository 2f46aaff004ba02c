"""`nlp.add_pipe("hf_discourse")`. spaCy imports this whenever it starts, so it stays light."""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from hf_discourse.core.document import Document
from hf_discourse.integrations.spacy_spans import annotated, offsets_of, relations_of, set_relations

if TYPE_CHECKING:
    from hf_discourse.parsing.engine import Engine
    from hf_discourse.parsing.model_choice import ModelChoice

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
    Doc.set_extension("relations", getter=relations_of, setter=set_relations, force=True)
    Span.set_extension("offsets", getter=offsets_of, force=True)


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
        return (
            annotated(doc, parse.all_relations) for parse, doc in zip(parses, docs, strict=True)
        )

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        """A model in a folder is copied. A bundled one, or one on the Hub, is only named."""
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
            self.__dict__.pop("_engine", None)
        return self
