"""The parser inside other libraries: spaCy, and the pipelines of transformers."""
