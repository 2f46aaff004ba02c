"""The command line: options in, and results out."""
