"""From a text as given to the windows that the encoder reads. Nothing here imports torch."""
