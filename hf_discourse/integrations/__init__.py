"""The parser inside other libraries: spaCy, datasets, and the pipelines of transformers."""
