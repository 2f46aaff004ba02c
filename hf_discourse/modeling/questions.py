"""What the parser asks of the heads. Every back end runs these, in torch or traced into ONNX.

Tracing records one path, so nothing here or in the heads may branch on a tensor's values or sizes.
"""

from collections.abc import Callable

import torch
from torch import Tensor

from hf_discourse.modeling.arguments import Anchors
from hf_discourse.modeling.heads import Heads, Reading
from hf_discourse.modeling.relations import summarise
from hf_discourse.modeling.runnable import CUT_OUT, KEPT_IN, SITE

Tensors = dict[str, Tensor]


def first_look(heads: Heads, reading: Reading) -> Tensors:
    """The logits of `tags` (batch, length, tag), the probability of `sites`, and the CRF."""
    found = {"tags": reading.tags}
    if "site" in heads.names:
        found["sites"] = heads.site(reading.features)[..., 0].sigmoid()
    if "connective" in heads.names and heads.tagger == "crf":
        found |= dict(heads.crf.named_parameters())
    return found


def states(_: Heads, reading: Reading) -> Tensors:
    return {"standardised": reading.states}


def partners(heads: Heads, reading: Reading, pairs: Tensor) -> Tensors:
    return {"logits": heads.argument.partner_logits(reading.features, reading.cues, pairs)}


def arguments(
    heads: Heads, reading: Reading, rows: Tensor, kinds: Tensor, pieces: Tensor, optional: Tensor
) -> Tensors:
    """Each anchor's `pointers` and their `shares`. An `optional` Arg1 may be found missing.

    A model with conventions decides for itself whether a connective stays `inside` its Arg2.
    """
    anchors = Anchors(rows, kinds, pieces)
    if heads.knows_conventions:
        own = torch.where(heads.inside_logits(reading, anchors) > 0, KEPT_IN, CUT_OUT)
        anchors = Anchors(rows, torch.where(kinds == SITE, kinds, own), pieces)
    pointers, shares = heads.argument.decode(reading.features, reading.cues, anchors, optional)
    return {"pointers": pointers, "shares": shares, "inside": anchors.kinds == KEPT_IN}


def labels(heads: Heads, reading: Reading, rows: Tensor, edges: Tensor, pieces: Tensor) -> Tensors:
    """For each of the three heads: log-probabilities, `_counts` taught, and `_directions`."""
    plain, with_connective = heads.pool(reading, rows, edges, pieces)
    implicit = summarise(reading.states, rows, edges) if heads.linear_implicit else plain
    found: Tensors = {}
    for name, hidden, pooled in (
        ("type", plain, None),
        ("explicit_sense", with_connective, with_connective),
        ("implicit_sense", implicit, plain),
    ):
        if name in heads.names:
            head = getattr(heads, "relation_type" if name == "type" else name)
            found |= {name: head(hidden), f"{name}_counts": head.counts}
            if heads.knows_conventions and pooled is not None:
                found[f"{name}_directions"] = heads.direction.linear(pooled)
    return found


QUESTIONS: dict[str, Callable[..., Tensors]] = {
    question.__name__: question for question in (states, partners, arguments, labels)
}
