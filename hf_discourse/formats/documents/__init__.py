"""The text of documents and transcripts, with paragraphs, headings and speakers kept apart.

A module for a kind of file has `read_paragraphs` if the file is one document, and otherwise
`read_documents`.
"""
