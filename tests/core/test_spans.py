import random

from hf_discourse.core.spans import apply_edits


def test_spans_follow_their_words_through_any_edits():
    rng = random.Random(0)
    for _ in range(200):
        words = [rng.choice(["a", "bc", "İı", "因为"]) for _ in range(rng.randint(1, 8))]
        text, spans, edits = "", [], []
        for word in words:
            gap = rng.choice([" ", "  ", "\r\n"])
            edits.append((len(text), len(text) + len(gap), rng.choice(["", " ", "\n\n"])))
            text += gap + word
            spans.append((len(text) - len(word), len(text)))
        edited, offsets = apply_edits(text, edits)
        moved = offsets.move(tuple(spans))
        assert [edited[start:end] for start, end in moved] == words
        assert offsets.inverse().move(moved) == tuple(spans)
