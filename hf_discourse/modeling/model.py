"""One shared encoder with its heads."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from hf_discourse.modeling.heads import Heads, Reading
from hf_discourse.modeling.pieces import PieceCutter, Pieces
from hf_discourse.modeling.settings import Settings
from hf_discourse.modeling.windows import Window, window_tensors


class DiscourseModel(nn.Module):
    """`stock` is a token-classification model. Its encoder is the one that every head reads."""

    def __init__(self, stock: Any, tokenizer: Any, settings: Settings) -> None:
        super().__init__()
        self.stock = stock
        self.tokenizer = tokenizer
        self.settings = settings
        self.heads = Heads(stock.config.hidden_size, settings)

    @cached_property
    def cutter(self) -> PieceCutter:
        return PieceCutter(self.tokenizer.backend_tokenizer)

    @property
    def window_size(self) -> int:
        """Pieces of text in a window, less the encoder's own markers."""
        return self.settings.window - len(self.cutter.prefix) - len(self.cutter.suffix)

    @property
    def device(self) -> torch.device:
        return self.heads.mean.device

    def inputs(self, windows: Sequence[tuple[Pieces, Window]]) -> dict[str, Tensor]:
        return window_tensors(windows, self.cutter, self.tokenizer.pad_token_id or 0)

    def encode(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        # Weights that training keeps in bfloat16 need autocast when they are scored, too.
        halved = any(p.dtype == torch.bfloat16 for p in self.stock.parameters())
        with torch.autocast(self.device.type, torch.bfloat16) if halved else nullcontext():
            return self.stock.base_model(input_ids=input_ids, attention_mask=attention_mask)[0]

    def forward(self, input_ids: Tensor, attention_mask: Tensor, cues: Tensor) -> Reading:
        hidden = self.encode(input_ids, attention_mask)
        with torch.autocast(self.device.type, enabled=False):
            return self.heads.read(hidden, cues, attention_mask)
