"""One shared encoder with its heads."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from hf_discourse.modeling.heads import Heads, Reading
from hf_discourse.modeling.questions import QUESTIONS, Tensors, first_look
from hf_discourse.runtime.runnable import Arrays, Question, Read, Runnable
from hf_discourse.storage.model_settings import Settings
from hf_discourse.storage.packed import Vocabulary
from hf_discourse.text.pieces import PieceCutter, Pieces
from hf_discourse.text.windows import Window, window_arrays

States = tuple[Tensor, Tensor]
"""Of the encoder's last layer, and of the one that the linear implicit head reads."""


class DiscourseModel(nn.Module, Runnable):
    """`stock` is a token-classification model. Its encoder is the one that every head reads."""

    def __init__(self, stock: Any, tokenizer: Any, settings: Settings) -> None:
        super().__init__()
        # A copy, because callers of the original switch its truncation and padding.
        own = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self.cutter = PieceCutter(own)
        self.settings, self.pad_id = settings, tokenizer.pad_token_id or 0
        self.heads = Heads(stock.config.hidden_size, settings)
        self.stock, self.tokenizer = stock, tokenizer
        self.shortcut: Callable[[Tensor, Tensor], States] | None = None
        """A cheaper way to the states of `run_encoder`."""
        self.vocabulary: Vocabulary | None = None
        """The codes of its word embeddings, while it is trained to be packed."""

    @property
    def device(self) -> torch.device:
        return self.heads.mean.device

    def prepare(self) -> None:
        self.eval()

    def inputs(self, windows: Sequence[tuple[Pieces, Window]]) -> Tensors:
        arrays = window_arrays(windows, self.cutter, self.pad_id)
        return {name: torch.from_numpy(array) for name, array in arrays.items()}

    @torch.inference_mode()
    def read_arrays(self, batch: Arrays) -> Read:
        reading = self(**self._tensors(batch))

        @torch.inference_mode()
        def ask(question: Question, given: Arrays) -> Arrays:
            return _arrays(QUESTIONS[question](self.heads, reading, **self._tensors(given)))

        found = _arrays(first_look(self.heads, reading))
        return Read(batch["cues"], batch["attention_mask"] > 0, found, ask)

    def _tensors(self, arrays: Arrays) -> Tensors:
        return {name: torch.from_numpy(array).to(self.device) for name, array in arrays.items()}

    def encode(self, input_ids: Tensor, attention_mask: Tensor) -> States:
        return (self.shortcut or self.run_encoder)(input_ids, attention_mask)

    def run_encoder(self, input_ids: Tensor, attention_mask: Tensor) -> States:
        # Where some weights are kept in a half precision, autocast joins them to the others.
        half = next((p.dtype for p in self.stock.parameters() if p.dtype != torch.float32), None)
        layer = self.settings.linear_layer
        with torch.autocast(self.device.type, half) if half else nullcontext():
            found = self.stock.base_model(
                input_ids=input_ids, attention_mask=attention_mask, output_hidden_states=bool(layer)
            )
            last = self.stock.head(found[0]) if self.settings.reads_head else found[0]
        return last, found.hidden_states[layer] if layer else last

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, cues: Tensor, conventions: Tensor
    ) -> Reading:
        hidden, middle = self.encode(input_ids, attention_mask)
        with torch.autocast(self.device.type, enabled=False):
            return self.heads.read(hidden, middle, cues, attention_mask, conventions)


def _arrays(tensors: Tensors) -> Arrays:
    return {name: tensor.detach().cpu().numpy() for name, tensor in tensors.items()}
