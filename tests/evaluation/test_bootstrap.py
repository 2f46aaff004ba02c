from collections import Counter

import numpy as np
import pytest
from sklearn.metrics import f1_score

from hf_discourse.evaluation.bootstrap import interval
from hf_discourse.evaluation.metrics import classification


def test_intervals_match_resampling_the_items():
    rng = np.random.default_rng(1)
    gold = rng.choice(list("abc"), 150, p=[0.6, 0.3, 0.1])
    found = np.where(rng.random(150) < 0.6, gold, rng.choice(list("abc"), 150))
    scores = classification(Counter(zip(gold, found, strict=True)))
    draws = rng.integers(150, size=(400, 150))
    plain = [f1_score(gold[draw], found[draw], average="macro") for draw in draws]
    assert interval(scores, "macro_f1") == pytest.approx(
        np.percentile(plain, [2.5, 97.5]), abs=0.02
    )
    spans = {"recall": 0.8, "gold": 100, "predicted": 100}
    hits = (rng.integers(120, size=(2000, 120)) < 80).sum(axis=1)  # 80 right, 20 + 20 wrong
    exact = np.percentile(2 * hits / (120 + hits), [2.5, 97.5])
    assert interval(spans, "f1") == pytest.approx(exact, abs=0.01)
    assert interval({"accuracy": 0.5, "count": 100}, "accuracy") == pytest.approx(
        (0.4, 0.6), abs=0.011
    )
