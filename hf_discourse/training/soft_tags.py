"""A teacher's probabilities of each connective tag, for the very windows that its student reads.

Its parses say only which tag won. These also say where *and* or *so* was a close call.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import kl_div

from hf_discourse.errors import DiscourseError
from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.parsing.backends import Placement
from hf_discourse.storage.model_settings import TAGS

_TEMPERATURE = 2
_SAMPLE = "Yağmur yağdığı için, 所以 we stayed in."


class SoftTags:
    def __init__(self, teacher: Placement, student: DiscourseModel) -> None:
        self._teacher = teacher.load()
        self._teacher.prepare()
        own, taught = (model.cutter(_SAMPLE).ids.tolist() for model in (student, self._teacher))
        if own != taught or "connective" not in teacher.settings.heads:
            raise DiscourseError("soft_tags needs a teacher that tags the student's own pieces")
        self._conventions = torch.tensor(
            [teacher.settings.convention_index(name) for name in student.settings.conventions]
        )

    def logits(self, batch: dict[str, Any]) -> Tensor:
        ids = batch["input_ids"]
        found = torch.zeros(*ids.shape, len(TAGS))
        conventions = self._conventions[batch["conventions"].cpu()].numpy()
        given = {
            name: batch[name].cpu().numpy() for name in ("input_ids", "attention_mask", "cues")
        }
        # A row at a time, since int8 reads no padding.
        for row, length in enumerate(given["attention_mask"].sum(axis=1)):
            window = {name: array[row : row + 1, :length] for name, array in given.items()}
            read = self._teacher.read_arrays(window | {"conventions": conventions[row : row + 1]})
            found[row, :length] = torch.from_numpy(read.first_look["tags"][0])
        return found.to(ids.device)


def soft_tag_loss(logits: Tensor, taught: Tensor) -> Tensor:
    own, wanted = ((each / _TEMPERATURE).log_softmax(dim=-1) for each in (logits, taught))
    return _TEMPERATURE**2 * kl_div(own, wanted, reduction="sum", log_target=True)
