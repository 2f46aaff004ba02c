"""Named corpora, their splits, and the conventions that make them alike."""
