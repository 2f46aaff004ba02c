"""Checkpoints of formats 1 to 3, converted as they are loaded. Nothing else knows of them."""

from typing import Any

Weights = dict[str, Any]
_CERTAIN = 20.0
_NO_ARG1 = 3  # the row of the argument head's last layer that scores a missing Arg1


def upgraded_settings(values: dict[str, Any]) -> dict[str, Any]:
    upgraded = dict(values)
    if values.get("linear_implicit"):  # the linear head stood in for the joint one
        upgraded["linear_share"] = 1.0
    if not values.get("conventions"):
        only = ["default"]
        upgraded |= {"conventions": only, "crossing_conventions": only, "tags_senses": False}
    return upgraded


def upgraded_weights(stored: Weights, untrained: Weights) -> Weights:
    """The heads' weights in today's layout, which `untrained` shows. What is new adds nothing."""
    if "inside_bias" in stored:
        return stored
    weights = {name: stored.get(name, tensor * 0) for name, tensor in untrained.items()}
    if "implicit_linear.counts" in untrained:
        _move_linear_head(stored, weights, untrained)
    if "direction.linear.bias" in stored:
        weights["direction.counts"] = weights["direction.counts"] + 1
        return weights
    # An Explicit connective was always cut out of its Arg2, and an AltLex kept in.
    weights["inside_bias"][0], weights["inside_bias"][1] = -_CERTAIN, _CERTAIN
    if "argument.query_out.bias" in stored:
        # Its score for a missing Arg1 is on another scale, so Arg1 lacks only where none fits.
        weights["argument.query_out.weight"][_NO_ARG1 - 4] = 0
        weights["argument.query_out.bias"][_NO_ARG1 - 4] = -_CERTAIN
    return weights


def _move_linear_head(stored: Weights, weights: Weights, untrained: Weights) -> None:
    """It read four standardised states side by side, and now reads them as they come."""
    layer = stored["implicit_sense.linear.weight"].float() / stored["deviation"].repeat(4)
    bias = stored["implicit_sense.linear.bias"].float() - layer @ stored["mean"].repeat(4)
    weights["implicit_linear.linear.weight"], weights["implicit_linear.linear.bias"] = layer, bias
    weights["implicit_linear.counts"] = stored["implicit_sense.counts"]
    for name in ("implicit_sense.linear.weight", "implicit_sense.linear.bias"):
        weights[name] = untrained[name] * 0
