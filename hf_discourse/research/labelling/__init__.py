"""Labelling more of the bank: sheets, the notation, checks, and agreement."""
