"""The encoder with its heads, and loading and saving them."""
