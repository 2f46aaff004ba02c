"""Exporting and publishing models and datasets, with their cards."""
