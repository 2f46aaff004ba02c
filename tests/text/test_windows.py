import random
from itertools import pairwise

from hf_discourse.text.windows import overlapping_windows, reading_windows

from support import random_text, sample_texts


def test_windows_tile_any_text(parser):
    rng = random.Random(2)
    for _ in range(100):
        pieces, size = parser.engine.model.cutter(random_text(rng)), rng.choice([14, 62, 254])
        windows = overlapping_windows(pieces, size)
        assert [i for w in windows for i in range(w.own_start, w.own_end)] == [*range(len(pieces))]
        assert all(w.holds(w.own_start, w.own_end) and w.end - w.start <= size for w in windows)
        assert all(later.start < later.own_start for _, later in pairwise(windows))


def test_sentence_windows_tile_any_text_and_cross_no_sentence(parser):
    rng = random.Random(0)
    for _ in range(30):
        text = rng.choice(sample_texts())
        start = rng.randrange(len(text))
        pieces, size = parser.engine.model.cutter(text[start : start + 400]), rng.randint(4, 40)
        windows = reading_windows(pieces, size, "sentence")
        assert [i for w in windows for i in range(w.start, w.end)] == list(range(len(pieces)))
        assert all(w.end - w.start <= size for w in windows)
        assert {*pieces.sentence_starts.tolist()} <= {0, *(w.start for w in windows)}
