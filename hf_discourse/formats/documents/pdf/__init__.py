"""The text layer of a PDF: its lines, less the margins, joined into paragraphs."""

from hf_discourse.formats.documents.pdf.reading import read_paragraphs

__all__ = ["read_paragraphs"]
