"""Making every corpus look like what users type, under one argument convention."""

from dataclasses import replace
from functools import partial

import regex

from hf_discourse.core.document import Document, Relation, edit_document, map_relations, move_spans
from hf_discourse.core.senses import to_level3
from hf_discourse.core.spans import trim
from hf_discourse.formats.spacing import natural_edits

# A byte order mark, then TED-MDB's `talkid:` line with the title, or PDTB's `.START`.
_PREAMBLE = regex.compile(r"\ufeff?(?:\s*talkid: *[0-9]+ *\n\s*[^\n]*\n|\.START\b)?\s*")


def normalise(document: Document) -> Document:
    spans = (span for r in document.all_relations for span in r.connective + r.arg1 + r.arg2)
    first_annotated = min((start for start, _ in spans), default=len(document.text))
    if preamble := _PREAMBLE.match(document.text):
        document = edit_document(document, [(0, min(preamble.end(), first_annotated), "")])
    document = edit_document(document, natural_edits(document.text))
    return map_relations(document, partial(_normalised, document.text))


def _normalised(text: str, relation: Relation) -> Relation:
    # Scored relations are a parser's, whose edges are as it meant them.
    trimmed = relation if relation.score is not None else move_spans(relation, partial(trim, text))
    level3 = relation.level3 or next(map(to_level3, relation.source_senses), None)
    return replace(trimmed, level3=level3)
