"""Raw text in, documents with relations out."""
