from hf_discourse.corpora.bank.reading import written_documents
from hf_discourse.text.paired_words import paired_connectives


def test_pairs_are_drawn_from_the_labels():
    pairs = paired_connectives(written_documents())
    assert {"either … or", "虽然 … 但是"} <= set(pairs) and "and … but" not in pairs
