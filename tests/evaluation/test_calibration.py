import random

from hf_discourse import Relation
from hf_discourse.evaluation.calibration import calibrated, calibration_error, fit_weights


def test_overconfident_scores_are_mended():
    rng = random.Random(0)
    scores = [rng.random() for _ in range(3000)]
    judged = [
        (Relation("Explicit", ((0, 1),) * (i % 2), score=score), rng.random() < score**2)
        for i, score in enumerate(scores)
    ]
    weights = fit_weights(judged)
    mended = [(calibrated(relation, weights), right) for relation, right in judged]
    assert calibration_error(judged) > 0.15 and calibration_error(mended) < 0.04


def test_too_few_relations_leave_the_scores_alone():
    assert fit_weights([(Relation("Implicit", score=0.9), False)]) == [1, 0, 1, 0]
