"""The parser that programs call."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, overload

from hf_discourse.core.document import Document
from hf_discourse.errors import DiscourseError, InputTypeError
from hf_discourse.parsing.backends import Backend, Placement, place
from hf_discourse.parsing.engine import BATCH_SIZE, Engine
from hf_discourse.parsing.labelling import Label, classify_passages, relabelled
from hf_discourse.parsing.options import ParseOptions
from hf_discourse.runtime.runnable import Runnable
from hf_discourse.storage.model_settings import LABEL_HEADS
from hf_discourse.text.lines import Lines
from hf_discourse.text.pairs import Pair, pair_document, pair_documents


class Parser:
    """Finds the discourse relations of raw text. Make one with `Parser.from_pretrained()`."""

    def __init__(self, model: Runnable, placement: Placement | None = None) -> None:
        self.engine, self._placement = Engine(model), placement

    @classmethod
    def from_pretrained(
        cls,
        model: str | Path | None = None,
        *,
        revision: str | None = None,
        backend: Backend = "auto",
        device: str | None = None,
        threads: int | None = None,
    ) -> "Parser":
        """Load `"bundled-small"`, the default, `"bundled"`, `"bundled-open"`, a folder or a Hub id.

        On a CPU it runs in int8. `backend="torch-float32"` is slower and a little more exact.
        """
        placement = place(model, revision, backend, device, threads=threads)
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
        batch_size: int = BATCH_SIZE,
        only: Literal["connectives"] | None = None,
        convention: str | None = None,
        lines: Lines = "auto",
        min_score: float = 0.0,
    ) -> Iterator[Document]:
        """Parse texts lazily and in order, `batch_size` windows at a time.

        A `Document` keeps its id, and a string is named by its position.
        """
        if isinstance(texts, str):
            raise InputTypeError("pipe() takes many texts; use parse() for one")
        if isinstance(texts, Mapping) or _is_table(texts):
            raise InputTypeError('pipe() takes texts, not a table; give a column, as table["text"]')
        if only not in (None, "connectives"):
            raise ValueError('expected only to be None or "connectives"')
        documents = (_as_document(text, index) for index, text in enumerate(texts))
        engine = Engine(self.engine.model, ParseOptions(convention, lines, min_score), batch_size)
        return engine.parse(documents, only is not None)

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
        batch_size: int = BATCH_SIZE,
        convention: str | None = None,
    ) -> Label | list[Label]:
        """The type and sense of two arguments, with the probability of every sense.

        Or give many pairs, each `(arg1, arg2)`, `(arg1, arg2, connective)` or a dictionary with
        those keys, for a list of labels.
        """
        is_one = isinstance(arg1, str) or arg2 is not None or connective is not None
        if isinstance(arg1, Mapping) or _is_table(arg1):
            raise InputTypeError('label() takes a list of pairs, such as table.to_dict("records")')
        documents = [pair_document(arg1, arg2, connective)] if is_one else pair_documents(arg1)
        engine = Engine(self.engine.model, ParseOptions(convention), batch_size)
        labels = engine.label_pairs(documents)
        return labels[0] if is_one else labels

    def relabel(
        self, document: Document, *, keep_types: bool = False, convention: str | None = None
    ) -> Document:
        """The document with its spans as they are, and types and senses predicted in context.

        With `keep_types`, only the senses are predicted.
        """
        if not isinstance(document, Document):
            raise InputTypeError(f"expected a Document, not {type(document).__name__}")
        engine = Engine(self.engine.model, ParseOptions(convention))
        return relabelled(*next(engine.label([document])), keep_types)

    def classify(self, passage: str) -> dict[str, dict[str, Any]]:
        """Each head's `label` and `score` for one relation, written as Arg1, connective, Arg2.

        The model must have been trained with `unit: passage`.
        """
        if self.engine.settings.unit != "passage":
            raise DiscourseError("this model was not trained on passages; use parse()")
        if not isinstance(passage, str):
            raise InputTypeError(f"expected the passage as a str, not {type(passage).__name__}")
        if not (found := classify_passages(self.engine.model, [passage]).get(0)):
            raise DiscourseError("the passage is empty")
        chosen = zip(
            LABEL_HEADS, (found[True].type, found[True].sense, found[False].sense), strict=True
        )
        return {head: {"label": c[0], "score": round(c[1], 3)} for head, c in chosen if c}

    def __reduce__(self) -> tuple[Any, ...]:
        """`Dataset.map` hashes a parser and sends it to workers: it travels as its name."""
        if self._placement is None:
            raise TypeError("only a parser made by from_pretrained() can be sent to a process")
        return _reopen, (self._placement, self._placement.model_key)


@lru_cache(maxsize=1)
def _reopen(placement: Placement, _key: str) -> Parser:
    return Parser(placement.load(), placement)


def _is_table(texts: object) -> bool:
    """Asked of the type, as a pandas Series has an attribute for each label of its index."""
    return any(hasattr(type(texts), name) for name in ("columns", "column_names"))


def _as_document(text: str | Document, index: int) -> Document:
    if not isinstance(text, str | Document):
        kind = type(text).__name__
        raise InputTypeError(f"expected text {index} to be a str or a Document, not {kind}")
    return Document(str(index), text) if isinstance(text, str) else text
