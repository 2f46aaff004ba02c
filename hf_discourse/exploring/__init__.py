"""Counting, searching and comparing annotated documents. Nothing here runs a model."""
