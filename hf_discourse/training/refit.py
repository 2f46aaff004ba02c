"""A strongly penalised linear head for implicit senses, fitted after training.

The jointly trained head teaches the encoder, but it learns the few thousand examples by heart.
"""

import torch
from torch import Tensor
from torch.nn.functional import nll_loss

from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.modeling.relations import SenseHead, summarise
from hf_discourse.training.mixture import Mixture, collate
from hf_discourse.training.recipe import Recipe

_ITERATIONS = 60


def fit_linear_head(model: DiscourseModel, mixture: Mixture, recipe: Recipe) -> None:
    """A corpus with no sense as fine as the model's labels gives it no such head."""
    settings = model.settings
    settings.linear_layer = recipe.refit_layer
    if not (examples := implicit_examples(model.eval(), mixture)):
        settings.linear_layer = None
        return
    summaries, gold = (torch.cat(column) for column in zip(*examples, strict=True))
    head = SenseHead(summaries.shape[1], settings.senses).to(model.device)
    head.counts.copy_(model.heads.implicit_sense.counts)
    fit_penalised(head, summaries, gold, recipe.refit_penalty or 0)
    model.heads.implicit_linear = head
    model.heads.linear_share = settings.linear_share = recipe.refit_share


def fit_penalised(head: SenseHead, summaries: Tensor, gold: Tensor, penalty: float) -> None:
    deviation, mean = torch.std_mean(summaries, dim=0, correction=0)
    deviation = deviation.clamp(min=1e-3)
    standardised = (summaries - mean) / deviation
    for parameter in head.parameters():
        torch.nn.init.zeros_(parameter)
    optimizer = torch.optim.LBFGS(
        head.parameters(), max_iter=_ITERATIONS, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimizer.zero_grad()
        total = nll_loss(head(standardised), gold) + penalty * head.linear.weight.square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    with torch.no_grad():
        head.linear.weight.div_(deviation)
        head.linear.bias.sub_(head.linear.weight @ mean)


@torch.no_grad()
def implicit_examples(model: DiscourseModel, mixture: Mixture) -> list[tuple[Tensor, Tensor]]:
    """The implicit relations of one epoch, a window at a time."""
    mixture.set_epoch(0)
    examples = []
    for index in range(len(mixture)):
        batch = collate(model, [mixture[index]])
        pairs = batch.pop("targets")["pairs"].to(model.device)
        signalled, senses = pairs[:, 6].bool(), pairs[:, 8]
        if len(pairs := pairs[~signalled & (senses >= 0)]):
            states = model(**{name: value.to(model.device) for name, value in batch.items()}).middle
            examples.append((summarise(states, pairs[:, 0], pairs[:, 1:5]), pairs[:, 8]))
    return examples
