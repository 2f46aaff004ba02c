"""The bundled sample, whose markup is described in `sample.yaml`."""

from pathlib import Path

import regex
import yaml

from hf_discourse.core.document import Document, Relation
from hf_discourse.core.senses import LEVEL2
from hf_discourse.core.spans import Span, Spans
from hf_discourse.corpora.corpus import Splits
from hf_discourse.formats.notes import Note

_SENSES = {sense.partition(".")[2]: sense for sense in LEVEL2}


def read_sample(_root: Path, _notes: list[Note], _encoding: str) -> Splits:
    content = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    return {
        split: [_document(id, passages) for id, passages in documents.items()]
        for split, documents in content.items()
    }


def _document(id: str, passages: list[str]) -> Document:
    text, relations = "", []
    for passage in passages:
        markup, *rows = (part.strip() for part in passage.split("|"))
        text += "\n\n" if text else ""
        segments: list[Span] = []
        for index, part in enumerate(regex.split(r"[{}]", markup)):
            if index % 2:
                segments.append((len(text), len(text) + len(part)))
            text += part
        for row in rows:
            kind, connective, arg1, arg2, *senses = row.split()
            first, second, third = (_spans(ref, segments) for ref in (connective, arg1, arg2))
            relations.append(
                Relation(kind, first, second, third, tuple(_SENSES[name] for name in senses))
            )
    return Document(id, text, tuple(relations))


def _spans(reference: str, segments: list[Span]) -> Spans:
    if reference == "_":
        return ()
    ranges = (part.split("-") for part in reference.split("+"))
    return tuple((segments[int(r[0]) - 1][0], segments[int(r[-1]) - 1][1]) for r in ranges)
