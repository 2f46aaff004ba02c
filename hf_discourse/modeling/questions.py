"""What the parser asks of the heads. Every back end runs these, in torch or traced into ONNX.

Tracing records one path, so nothing here or in the heads may branch on a tensor's values or sizes.
"""

from collections.abc import Callable

import torch
from torch import Tensor

from hf_discourse.modeling.arguments import Anchors
from hf_discourse.modeling.heads import Heads, Reading
from hf_discourse.runtime.runnable import CUT_OUT, KEPT_IN, SITE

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
    heads: Heads, reading: Reading, rows: Tensor, kinds: Tensor, pieces: Tensor, crosses: Tensor
) -> Tensors:
    """Each anchor's `pointers`, their `shares`, and whether a connective stays `inside` Arg2.

    An AltLex is given as kept in and an Explicit connective as cut out, and the model decides.
    """
    inside = heads.inside_logits(reading, Anchors(rows, kinds, pieces, crosses), kinds == KEPT_IN)
    kinds = torch.where(kinds == SITE, kinds, torch.where(inside > 0, KEPT_IN, CUT_OUT))
    anchors = Anchors(rows, kinds, pieces, crosses)
    pointers, shares = heads.argument.decode(reading.features, reading.cues, anchors)
    return {"pointers": pointers, "shares": shares, "inside": kinds == KEPT_IN}


def labels(heads: Heads, reading: Reading, rows: Tensor, edges: Tensor, pieces: Tensor) -> Tensors:
    """For each of the three heads: log-probabilities, `_counts` taught, and `_directions`."""
    plain, with_connective = heads.pool(reading, rows, edges, pieces)
    found: Tensors = {}
    if "type" in heads.names:
        found["type"] = heads.relation_type(plain)
        found["type_counts"] = heads.relation_type.counts
    if "explicit_sense" in heads.names:
        found["explicit_sense"] = heads.explicit_sense(with_connective)
        found["explicit_sense_counts"] = heads.explicit_sense.counts
        found["explicit_sense_directions"] = heads.direction(with_connective)
    if "implicit_sense" in heads.names:
        found["implicit_sense"] = heads.implicit_scores(reading, rows, edges, plain)
        found["implicit_sense_counts"] = heads.implicit_sense.counts
        found["implicit_sense_directions"] = heads.direction(plain)
    return found


QUESTIONS: dict[str, Callable[..., Tensors]] = {
    question.__name__: question for question in (states, partners, arguments, labels)
}
