"""Recipes and the training run."""
