"""Readers and writers. They know documents and never import torch."""
