"""Fitting a finished model's scores to its dev corpora, a convention at a time."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from hf_discourse.core.document import LAYERS, map_relations
from hf_discourse.evaluation.calibration import Judged, calibrated, fit_weights
from hf_discourse.evaluation.document_scorer import judge
from hf_discourse.evaluation.predictions import Predictions
from hf_discourse.storage.model_settings import Settings


def calibrate(settings: Settings, dev: Iterable[Predictions]) -> None:
    """Fit the settings' weights to uncalibrated predictions, then apply them to those.

    A convention with no dev corpus takes the weights that give the lowest scores.
    """
    dev = list(dev)
    judged: dict[str, list[Judged]] = defaultdict(list)
    for found in dev:
        for gold, parse in zip(found.gold, found.parses, strict=True):
            if gold.layers == parse.layers == LAYERS:
                judged[_convention(settings, gold.convention)] += judge(gold, parse)
    fitted = {name: fit_weights(pairs) for name, pairs in judged.items()}
    if not fitted:
        return
    cautious = min(fitted.values(), key=lambda weights: weights[1] + weights[3])
    settings.calibration = {name: fitted.get(name, cautious) for name in settings.conventions}
    for found in dev:
        for index, gold in enumerate(found.gold):
            weights = settings.calibration[_convention(settings, gold.convention)]
            found.parses[index] = map_relations(
                found.parses[index], partial(calibrated, weights=weights)
            )


def _convention(settings: Settings, name: str | None) -> str:
    return settings.conventions[settings.convention_index(name)]
