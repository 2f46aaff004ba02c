"""Making the stock token-classification model tag as our connective head does."""

import torch

from hf_discourse.errors import DiscourseError
from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.storage.model_settings import SENSE_TAGS, TAGS

# The stock pipeline would cut a label at a hyphen.
NOT_SERVED = "NOT SERVED BY THIS PIPELINE: load the model with hf_discourse.Parser"
_PROBE = "We stayed in because it was raining, but they left."


def set_stock_tagger(model: DiscourseModel, senses: bool, strict: bool) -> None:
    """With `senses`, a connective is tagged with its level-1 sense.

    A stock model that would tag otherwise is refused if `strict`, and else marked as not served.
    """
    stock = model.eval().stock
    labels = SENSE_TAGS if senses else TAGS
    stock.classifier = torch.nn.Linear(len(model.heads.mean), len(labels), device=model.device)
    if is_served := senses or model.settings.serves_stock_pipeline:
        stock.classifier.load_state_dict(model.heads.stock_classifier(senses))
        is_served = _gives_our_logits(model, senses)
        if strict and not is_served:
            raise DiscourseError(
                f"the stock {type(stock).__name__} does not give this model's tags, so its "
                "pipeline would be wrong; parse with the model's own folder, or train it anew"
            )
    if not is_served:  # every piece gets the first label, and not noise from an untrained layer
        labels = (NOT_SERVED, *labels[1:])
        for parameter in stock.classifier.parameters():
            torch.nn.init.zeros_(parameter)
    stock.config.id2label = dict(enumerate(labels))
    stock.config.label2id = {label: index for index, label in enumerate(labels)}


@torch.no_grad()
def _gives_our_logits(model: DiscourseModel, senses: bool) -> bool:
    pieces = model.cutter(_PROBE)
    inputs = model.inputs([(pieces, model.windows(pieces)[0])])
    ids, mask, cues = (tensor.to(model.device) for tensor in inputs.values())
    states = model(ids, mask, cues, ids.new_zeros(1)).states
    ours = (model.heads.sense_tags if senses else model.heads.connective)(states)
    theirs = model.stock(input_ids=ids, attention_mask=mask).logits
    return torch.allclose(theirs, ours, rtol=1e-3, atol=1e-2)
