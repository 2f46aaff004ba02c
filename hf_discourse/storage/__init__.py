"""Files on disk and on the Hub: reading, safe writing, fetching, and a model's settings."""
