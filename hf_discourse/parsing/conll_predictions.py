"""A CoNLL system file, for the full task or for senses alone. No gold label is read."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

import regex

from hf_discourse.core.document import Document, Relation, move_spans
from hf_discourse.core.older_senses import to_conll
from hf_discourse.core.progress import progress_bar
from hf_discourse.core.spans import Spans, apply_edits, overlap
from hf_discourse.errors import DiscourseError, error_at, remark
from hf_discourse.formats.conll import folder as files
from hf_discourse.formats.conll.rows import Part, Row, system_line
from hf_discourse.formats.spacing import natural_edits
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.storage.files import check_not_input, open_staged

if TYPE_CHECKING:
    from hf_discourse.parsing.engine import Engine

_START = regex.compile(r"(?:\s*\.START\b)?\s*")


class _Text:
    """A raw text as the model reads it: without `.START`, and with its natural spacing."""

    def __init__(self, raw: str, tokens: Spans = ()) -> None:
        start = len(_START.findall(raw[:100])[0])
        edits = [(0, start, ""), *(edit for edit in natural_edits(raw) if edit[0] >= start)]
        self.text, offsets = apply_edits(raw, edits)
        self.move, self._tokens = offsets.move, tokens

    @cached_property
    def _index(self) -> tuple[list[tuple[int, int, int]], list[int]]:
        """Tokens as start, end and number, in text order, and the furthest end so far."""
        numbered = enumerate(self._tokens)
        tokens = sorted((*span, n) for n, token in numbered for span in self.move((token,)))
        return tokens, list(accumulate((end for _, end, _ in tokens), max))

    def touched(self, spans: Spans) -> set[int]:
        """The numbers of the tokens that the spans overlap."""
        tokens, ends = self._index
        return {
            number
            for start, end in spans
            for *_, number in tokens[bisect_right(ends, start) : bisect_left(tokens, (end,))]
        }


def predict_to(
    output: Path, source: Path, model: ModelChoice, sense_only: bool, encoding: str | None
) -> None:
    """`source` is a split's folder, or the file of relations that the sense-only task gives."""
    if not source.exists():
        raise DiscourseError(f"{source}: no such file or folder")
    if not source.is_dir() and not (sense_only or source.name in files.NO_SENSES):
        raise DiscourseError(f"{source}: name the CoNLL folder, or give --sense-only")
    folder = source if source.is_dir() else source.parent
    sense_only |= source != folder
    wanted = files.NO_SENSES + files.GOLD if sense_only else files.PARSES
    path = files.need_file(folder, wanted) if source == folder else source
    own = [folder / name for name in ("raw", *files.GOLD, *files.PARSES, *files.NO_SENSES)]
    check_not_input(output, [path, *own, *model.own_files])
    raw = files.read_texts(folder, encoding)
    letters = "".join(raw.values())
    is_chinese = 4 * len(regex.findall(r"\p{Han}", letters)) > len(regex.findall(r"\p{L}", letters))
    language = "zh" if is_chinese else "en"
    with open_staged(output) as stream:
        if sense_only:
            given = files.rows_by_document(path, raw, [])
            rows = _labelled(_loaded(model), given, raw, language, path, model.quiet)
        else:
            tokens = files.read_tokens(path, raw)
            texts = {id: _Text(raw[id], spans) for id, spans in tokens.items()}
            rows = _parsed(_loaded(model), texts, language, model.quiet)
        stream.writelines(map(system_line, rows))


def _loaded(model: ModelChoice) -> "Engine":
    engine = model.load()
    if not engine.settings.gives_senses:
        raise DiscourseError("this model gives no senses, which a CoNLL system file must have")
    return engine


def _parsed(engine: "Engine", texts: dict[str, _Text], language: str, quiet: bool) -> Iterable[Row]:
    documents = [Document(id, each.text) for id, each in texts.items()]
    with progress_bar("Parsing", "char", sum(len(d.text) for d in documents), quiet) as bar:
        for document in engine.parse(documents, progress=bar.update):
            for relation in document.all_relations:
                if relation.senses or relation.type == "EntRel":
                    yield _row(document.id, relation, texts[document.id], language)


def _row(id: str, relation: Relation, text: _Text, language: str) -> Row:
    connective, arg1, arg2 = map(text.touched, (relation.connective, relation.arg1, relation.arg2))
    stays_inside = overlap(relation.connective, relation.arg2)
    if relation.type == "Explicit" and (language == "en" or not stays_inside):
        arg1, arg2 = arg1 - connective, arg2 - connective or arg2
    parts = (Part(tuple(sorted(tokens))) for tokens in (arg1 - arg2, arg2, connective))
    sense = to_conll(relation.senses[0], relation.level3, language) if relation.senses else "EntRel"
    return Row(id, relation.type or "Implicit", (sense,), next(parts), next(parts), next(parts))


def _labelled(
    engine: "Engine",
    given: dict[str, list[Row]],
    raw: dict[str, str],
    language: str,
    path: Path,
    quiet: bool,
) -> Iterable[Row]:
    def blind() -> Iterator[Document]:
        for id, rows in given.items():
            text = _Text(raw[id])
            spans = ((row.connective.spans, row.arg1.spans, row.arg2.spans) for row in rows)
            relations = (move_spans(Relation(None, *own), text.move) for own in spans)
            yield Document(id, text.text, tuple(relations))

    answered = []
    with progress_bar("Labelling", "document", len(given), quiet) as bar:
        for document, labels in engine.label(blind()):
            for row, label in zip(given[document.id], labels, strict=True):
                if label is None:
                    remark(str(error_at(path, row.line, "an argument has no words; given EntRel")))
                if label is None or label.type == "EntRel":
                    answered.append(replace(row, type="EntRel", senses=("EntRel",)))
                else:
                    kind = label.type if row.connective.spans else "Implicit"
                    sense = to_conll(label.sense, label.level3, language)
                    answered.append(replace(row, type=kind, senses=(sense,)))
            bar.update()
    return sorted(answered, key=lambda row: row.line)
