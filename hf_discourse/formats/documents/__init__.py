"""The text of Word, PDF, HTML and CoNLL-U files, with paragraphs and headings kept apart."""
