"""One shared encoder with its heads."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from hf_discourse.modeling.heads import Heads, Reading
from hf_discourse.storage.model_settings import Settings
from hf_discourse.text.pieces import PieceCutter, Pieces
from hf_discourse.text.windows import Window, reading_windows, window_arrays

Inputs = dict[str, Tensor]


class HeadedEncoder(nn.Module):
    """What the parser needs of a model, whatever runs its encoder."""

    def __init__(
        self, cutter: PieceCutter, settings: Settings, width: int, pad_id: int = 0
    ) -> None:
        super().__init__()
        self.cutter, self.settings, self._pad_id = cutter, settings, pad_id
        self.heads = Heads(width, settings)

    @property
    def window_size(self) -> int:
        """Pieces of text in a window, less the encoder's own markers."""
        return self.settings.window - len(self.cutter.prefix) - len(self.cutter.suffix)

    @property
    def device(self) -> torch.device:
        return self.heads.mean.device

    def windows(self, pieces: Pieces) -> list[Window]:
        return reading_windows(pieces, self.window_size, self.settings.unit)

    def inputs(self, windows: Sequence[tuple[Pieces, Window]]) -> Inputs:
        arrays = window_arrays(windows, self.cutter, self._pad_id)
        return {name: torch.from_numpy(array) for name, array in arrays.items()}

    def encode_batches(self, batches: Iterable[Inputs]) -> Iterator[tuple[Inputs, Tensor]]:
        """Each batch on the model's device, with its states (batch, length, width)."""
        raise NotImplementedError

    def decoding(self) -> AbstractContextManager[None]:
        """The context in which the heads read a batch."""
        return nullcontext()


class DiscourseModel(HeadedEncoder):
    """`stock` is a token-classification model. Its encoder is the one that every head reads."""

    def __init__(self, stock: Any, tokenizer: Any, settings: Settings) -> None:
        # A copy, because callers of the original switch its truncation and padding.
        own = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        cutter = PieceCutter(own, bool(settings.conventions))
        super().__init__(cutter, settings, stock.config.hidden_size, tokenizer.pad_token_id or 0)
        self.stock, self.tokenizer = stock, tokenizer
        self.encodes_apart = False
        self.shortcut: Callable[[Tensor, Tensor], Tensor] | None = None
        """A cheaper way to the states of `run_encoder`."""

    def encode(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        return (self.shortcut or self.run_encoder)(input_ids, attention_mask)

    def run_encoder(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        # Where some weights are kept in a half precision, autocast joins them to the others.
        half = next((p.dtype for p in self.stock.parameters() if p.dtype != torch.float32), None)
        with torch.autocast(self.device.type, half) if half else nullcontext():
            return self.stock.base_model(input_ids=input_ids, attention_mask=attention_mask)[0]

    def encode_batches(self, batches: Iterable[Inputs]) -> Iterator[tuple[Inputs, Tensor]]:
        for batch in batches:
            inputs = {name: tensor.to(self.device) for name, tensor in batch.items()}
            ids, mask = inputs["input_ids"], inputs["attention_mask"]
            if not self.encodes_apart:
                yield inputs, self.encode(ids, mask)
                continue
            lengths = enumerate(mask.sum(dim=1).tolist())
            rows = [self.encode(ids[None, i, :n], mask[None, i, :n])[0] for i, n in lengths]
            yield inputs, nn.utils.rnn.pad_sequence(rows, batch_first=True)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        cues: Tensor,
        conventions: Tensor | None = None,
    ) -> Reading:
        hidden = self.encode(input_ids, attention_mask)
        with torch.autocast(self.device.type, enabled=False):
            return self.heads.read(hidden, cues, attention_mask, conventions)
