"""Checkpoints of formats 1 to 3, converted as they are loaded. Nothing else knows of them."""

from typing import Any

import numpy as np

from hf_discourse.storage.weights import Weights

_CERTAIN = 20.0
_NEWEST_CUE = "neighbourhood.paragraph_end"
_NO_ARG1 = -1  # the row of the argument head's last layer that scores a missing Arg1


def upgraded_settings(values: dict[str, Any]) -> dict[str, Any]:
    upgraded = dict(values)
    if values.get("linear_implicit"):  # the linear head stood in for the joint one
        upgraded["linear_share"] = 1.0
    if not values.get("conventions"):
        only = ["default"]
        upgraded |= {"conventions": only, "crossing_conventions": only, "tags_senses": False}
    return upgraded


def upgraded_weights(stored: Weights, shapes: dict[str, tuple[int, ...]]) -> Weights:
    """The heads' weights under today's names and shapes. What they lack adds nothing."""
    if "inside_bias" in stored:
        return {n: np.zeros(shapes[n], np.float32) for n in shapes if n == _NEWEST_CUE} | stored
    weights = {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}
    weights |= {name: array.astype(np.float32) for name, array in stored.items()}
    if "implicit_linear.linear.weight" in shapes:
        _move_linear_head(weights, shapes)
    if "direction.linear.bias" in stored:
        weights["direction.counts"] = np.ones_like(weights["direction.linear.bias"])
        return weights
    # An Explicit connective was always cut out of its Arg2, and an AltLex kept in.
    weights["inside_bias"] = np.array([-_CERTAIN, _CERTAIN], np.float32)
    if "argument.query_out.bias" in stored:
        # Its score for a missing Arg1 is on another scale, so Arg1 lacks only where none fits.
        weights["argument.query_out.weight"][_NO_ARG1] = 0
        weights["argument.query_out.bias"][_NO_ARG1] = -_CERTAIN
    return weights


def _move_linear_head(weights: Weights, shapes: dict[str, tuple[int, ...]]) -> None:
    """It read four standardised states side by side, and now reads them as they come."""
    layer = weights["implicit_sense.linear.weight"] / np.tile(weights["deviation"], 4)
    bias = weights["implicit_sense.linear.bias"] - layer @ np.tile(weights["mean"], 4)
    weights["implicit_linear.linear.weight"], weights["implicit_linear.linear.bias"] = layer, bias
    weights["implicit_linear.counts"] = weights["implicit_sense.counts"]
    for name in ("implicit_sense.linear.weight", "implicit_sense.linear.bias"):
        weights[name] = np.zeros(shapes.get(name, ()), np.float32)
