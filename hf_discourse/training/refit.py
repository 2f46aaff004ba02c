"""Replacing the implicit sense head, after training, with a strongly penalised linear one.

The jointly trained head teaches the encoder, but it learns the few thousand examples by heart.
"""

import torch
from torch import Tensor
from torch.nn.functional import nll_loss

from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.modeling.relations import SenseHead, summarise
from hf_discourse.training.mixture import Mixture, collate

_ITERATIONS = 60


def refit_implicit_sense(model: DiscourseModel, mixture: Mixture, penalty: float) -> None:
    """A corpus with no sense as fine as the model's labels leaves the head as it is."""
    if not (examples := _examples(model.eval(), mixture)):
        return
    summaries, gold = (torch.cat(column) for column in zip(*examples, strict=True))
    head = SenseHead(summaries.shape[1], model.settings.senses).to(model.device)
    head.counts.copy_(model.heads.implicit_sense.counts)
    for parameter in head.parameters():
        torch.nn.init.zeros_(parameter)
    optimizer = torch.optim.LBFGS(
        head.parameters(), max_iter=_ITERATIONS, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimizer.zero_grad()
        total = nll_loss(head(summaries), gold) + penalty * head.linear.weight.square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    model.heads.implicit_sense = head
    model.heads.linear_implicit = model.settings.linear_implicit = True


@torch.no_grad()
def _examples(model: DiscourseModel, mixture: Mixture) -> list[tuple[Tensor, Tensor]]:
    """The implicit relations of one epoch, a window at a time."""
    mixture.set_epoch(0)
    examples = []
    for index in range(len(mixture)):
        batch = collate(model, [mixture[index]])
        pairs = batch.pop("targets")["pairs"].to(model.device)
        signalled, senses = pairs[:, 6].bool(), pairs[:, 8]
        if len(pairs := pairs[~signalled & (senses >= 0)]):
            states = model(**{name: value.to(model.device) for name, value in batch.items()}).states
            examples.append((summarise(states, pairs[:, 0], pairs[:, 1:5]), pairs[:, 8]))
    return examples
