"""Making every corpus look like what users type, under one argument convention."""

from dataclasses import replace
from functools import partial

import regex

from hf_discourse.core.document import Document, edit_document, move_spans
from hf_discourse.core.spans import trim
from hf_discourse.formats.spacing import natural_edits

# A byte order mark, then TED-MDB's `talkid:` line with the title, or PDTB's `.START`.
_PREAMBLE = regex.compile(r"\ufeff?(?:\s*talkid: *[0-9]+ *\n\s*[^\n]*\n|\.START\b)?\s*")


def normalise(document: Document) -> Document:
    spans = (span for r in document.relations for span in r.connective + r.arg1 + r.arg2)
    first_annotated = min((start for start, _ in spans), default=len(document.text))
    if preamble := _PREAMBLE.match(document.text):
        document = edit_document(document, [(0, min(preamble.end(), first_annotated), "")])
    document = edit_document(document, natural_edits(document.text))
    trimmed = (move_spans(r, partial(trim, document.text)) for r in document.relations)
    return replace(document, relations=tuple(trimmed))
