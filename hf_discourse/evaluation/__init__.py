"""Scores of predicted documents against gold ones. Nothing here runs a model."""
