"""Where a model is right and wrong on a corpus, as a report."""
