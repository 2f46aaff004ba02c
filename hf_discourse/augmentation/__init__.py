"""Synthetic corpora, labelled by models across parallel text."""
