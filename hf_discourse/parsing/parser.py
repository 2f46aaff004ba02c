"""The parser that programs call."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, overload

from hf_discourse.core.document import Document, check_length
from hf_discourse.errors import DiscourseError
from hf_discourse.modeling.runnable import Runnable
from hf_discourse.parsing import engine, given, passage_labels
from hf_discourse.parsing.engine import Progress
from hf_discourse.parsing.jobs import Job
from hf_discourse.parsing.labels import Label, relabelled
from hf_discourse.parsing.options import ParseOptions
from hf_discourse.runtime.backends import Backend, Placement, place
from hf_discourse.runtime.onnx_cache import model_key
from hf_discourse.text.lines import Lines
from hf_discourse.text.pairs import Pair, pair_document, pair_documents

_BATCH_SIZE = 8
_LAYER_OF_HEAD = {
    "connective": "connectives",
    "site": "sites",
    "argument": "arguments",
    "type": "types",
    "explicit_sense": "senses",
    "implicit_sense": "senses",
}


class Parser:
    """Finds the discourse relations of raw text. Make one with `Parser.from_pretrained()`."""

    def __init__(self, model: Runnable, placement: Placement | None = None) -> None:
        model.prepare()
        self._model, self._placement = model, placement
        self._options = ParseOptions()
        """What a command was given. A call of `parse` or `pipe` brings its own."""

    @classmethod
    def from_pretrained(
        cls,
        model: str | Path | None = None,
        *,
        revision: str | None = None,
        backend: Backend = "auto",
        device: str | None = None,
    ) -> "Parser":
        """Load the bundled model, `"bundled-small"`, a checkpoint folder, or a Hub id.

        On a CPU it runs in int8. `backend="torch-float32"` is slower and a little more exact.
        """
        placement = place(model, revision, backend, device)
        return cls(placement.load(), placement)

    def parse(
        self,
        text: str | Document,
        *,
        only: Literal["connectives"] | None = None,
        convention: str | None = None,
        lines: Lines = "auto",
        min_score: float = 0.0,
    ) -> Document:
        """The text with its relations. `only="connectives"` skips arguments and senses.

        `convention` names the corpus whose habits of annotation to follow. With `lines="wrap"` a
        line end is a space, and with `"break"` no argument runs over one. A relation scored below
        `min_score` is left out.
        """
        texts = [text]
        return next(
            self.pipe(texts, only=only, convention=convention, lines=lines, min_score=min_score)
        )

    def pipe(
        self,
        texts: Iterable[str | Document],
        *,
        batch_size: int = _BATCH_SIZE,
        only: Literal["connectives"] | None = None,
        convention: str | None = None,
        lines: Lines = "auto",
        min_score: float = 0.0,
    ) -> Iterator[Document]:
        """Parse texts lazily and in order, `batch_size` windows at a time.

        A `Document` keeps its id, and a string is named by its position.
        """
        if isinstance(texts, str):
            raise TypeError("pipe() takes many texts; use parse() for one")
        if isinstance(texts, Mapping) or _is_table(texts):
            raise TypeError('pipe() takes texts, not a table; give a column, as in table["text"]')
        if only not in (None, "connectives") or batch_size < 1:
            raise ValueError('expected only to be None or "connectives", and a positive batch_size')
        documents = (_as_document(text, index) for index, text in enumerate(texts))
        options = ParseOptions(convention, lines, min_score)
        return self._pipe(documents, batch_size, only, options=options)

    @overload
    def label(
        self, arg1: str, arg2: str, connective: str | None = None, *, convention: str | None = None
    ) -> Label: ...

    @overload
    def label(
        self, arg1: Iterable[Pair], *, batch_size: int = ..., convention: str | None = None
    ) -> list[Label]: ...

    def label(
        self,
        arg1: str | Iterable[Pair],
        arg2: str | None = None,
        connective: str | None = None,
        *,
        batch_size: int = _BATCH_SIZE,
        convention: str | None = None,
    ) -> Label | list[Label]:
        """The type and sense of two arguments, with the probability of every sense.

        Or give many pairs, each `(arg1, arg2)`, `(arg1, arg2, connective)` or a dictionary with
        those keys, for a list of labels.
        """
        is_one = isinstance(arg1, str) or arg2 is not None or connective is not None
        if isinstance(arg1, Mapping) or _is_table(arg1):
            raise TypeError('label() takes a list of pairs, such as table.to_dict("records")')
        documents = [pair_document(arg1, arg2, connective)] if is_one else pair_documents(arg1)
        labels = []
        for document, (label,) in self._label(documents, batch_size, convention, likeliest=True):
            if label is None:
                raise DiscourseError(f"{document.id}: an argument has no words")
            labels.append(label)
        return labels[0] if is_one else labels

    def relabel(
        self, document: Document, *, keep_types: bool = False, convention: str | None = None
    ) -> Document:
        """The document with its spans as they are, and types and senses predicted in context.

        With `keep_types`, only the senses are predicted.
        """
        if not isinstance(document, Document):
            raise TypeError(f"expected a Document, not {type(document).__name__}")
        return relabelled(*next(self._label([document], convention=convention)), keep_types)

    def classify(self, passage: str) -> dict[str, dict[str, Any]]:
        """Each head's `label` and `score` for one relation, written as Arg1, connective, Arg2.

        The model must have been trained with `unit: passage`.
        """
        if self._model.settings.unit != "passage":
            raise DiscourseError("this model was not trained on passages; use parse()")
        if not isinstance(passage, str):
            raise TypeError(f"expected the passage to be a str, not {type(passage).__name__}")
        if not (labels := passage_labels.classify(self._model, [passage])[0]):
            raise DiscourseError("the passage is empty")
        return {head: {"label": a, "score": round(b, 3)} for head, (a, b) in labels.items()}

    def __reduce__(self) -> tuple[Any, ...]:
        """`Dataset.map` hashes a parser and sends it to workers: it travels as its name."""
        if self._placement is None:
            raise TypeError("only a parser made by from_pretrained() can be sent to a process")
        return _reopen, (self._placement, model_key(self._placement.folder))

    def _pipe(
        self,
        documents: Iterable[Document],
        batch_size: int = _BATCH_SIZE,
        only: str | None = None,
        progress: Progress | None = None,
        options: ParseOptions | None = None,
    ) -> Iterator[Document]:
        options, settings = options or self._options, self._model.settings
        options.check(settings)
        if self._model.settings.unit == "passage":
            raise DiscourseError("this model cannot parse raw text; give Parser.classify a passage")
        if "connective" not in self._model.settings.heads:
            raise DiscourseError("this model has no connective head, so it cannot parse raw text")
        layers = self._layers(only is not None)
        jobs = (self._job(document, options.convention, options.lines) for document in documents)
        done = engine.run(self._model, jobs, batch_size, only is not None, progress)
        return (job.parsed(layers, settings, options.min_score) for job in done)

    def _layers(self, connectives_only: bool = False) -> frozenset[str]:
        heads = self._model.settings.heads
        if connectives_only or "argument" not in heads:
            return frozenset({"connectives"})
        return frozenset(_LAYER_OF_HEAD[head] for head in heads)

    def _job(self, document: Document, convention: str | None, lines: Lines = "auto") -> Job:
        check_length(document)
        pieces = self._model.cutter(document.text, lines)
        index = self._model.settings.convention_index(convention)
        crosses = lines != "break" and self._model.settings.crosses_paragraphs(index)
        return Job(document, pieces, self._model.windows(pieces), index, crosses)

    def _label(
        self,
        documents: Iterable[Document],
        batch_size: int = _BATCH_SIZE,
        convention: str | None = None,
        likeliest: bool = False,
    ) -> Iterator[tuple[Document, list[Label | None]]]:
        """Each document, with a label for each of its `relations` and then its `unattached`."""
        convention = convention or self._options.convention
        ParseOptions(convention).check(self._model.settings)
        if batch_size < 1:
            raise ValueError("expected a positive batch_size")
        jobs = (self._job(document, convention or document.convention) for document in documents)
        return given.label_relations(self._model, jobs, batch_size, likeliest)

    def _classify(
        self, documents: Iterable[Document], clip: bool, progress: Progress | None = None
    ) -> Iterator[Job]:
        """Parse each document and, in the same pass, label the relations that it already has."""
        if self._model.settings.unit == "passage":
            return passage_labels.answer(self._model, documents, progress)

        def asking(document: Document) -> Job:
            job = self._job(document, self._options.convention or document.convention)
            if self._model.settings.unit == "window":
                job.ask(self._model.window_size, clip)
            return job

        return engine.run(self._model, map(asking, documents), _BATCH_SIZE, progress=progress)


@lru_cache(maxsize=1)
def _reopen(placement: Placement, _key: str) -> Parser:
    return Parser(placement.load(), placement)


def _is_table(texts: object) -> bool:
    """Asked of the type, as a pandas Series has an attribute for each label of its index."""
    return any(hasattr(type(texts), name) for name in ("columns", "column_names"))


def _as_document(text: str | Document, index: int) -> Document:
    if not isinstance(text, str | Document):
        kind = type(text).__name__
        raise TypeError(f"expected text {index} to be a str or a Document, not {kind}")
    return Document(str(index), text) if isinstance(text, str) else text
