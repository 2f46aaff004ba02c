"""Text to windows, the encoder with its heads, and checkpoints."""
