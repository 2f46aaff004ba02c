"""The tables of figures in the README and `docs/`, made from the result files."""
