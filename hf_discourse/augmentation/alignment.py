"""Word links by SimAlign's itermax (Jalili Sabet et al., 2020), with their mean similarity."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from hf_discourse.augmentation.parallel import Link, Sentence
from hf_discourse.modeling.encoders import load_stock
from hf_discourse.runtime.hardware import has_fast_bfloat16

_LAYER = 8  # SimAlign's choice
_SECOND_CHANCE = 0.9  # its discount for a piece whose partner is already linked


class Aligner:
    def __init__(self, folder: Path, device: str) -> None:
        stock, self._tokenizer = load_stock(folder, new_tagger=True)
        self._encoder = stock.base_model.to(device)
        self._limit = min(self._tokenizer.model_max_length, stock.config.max_position_embeddings)
        self._layer = min(_LAYER, stock.config.num_hidden_layers)
        if layers := getattr(getattr(self._encoder, "encoder", None), "layer", None):
            del layers[self._layer :]
        if device == "cpu" and has_fast_bfloat16():
            self._encoder.to(torch.bfloat16)

    def __call__(self, source: Sentence, target: Sentence) -> tuple[list[Link], float] | None:
        """The links and their mean similarity, or None for a pair that the encoder cannot hold."""
        inputs = self._tokenizer(
            [source.spelt(), target.spelt()],
            is_split_into_words=True,
            padding=True,
            return_tensors="pt",
            verbose=False,
        )
        if inputs["input_ids"].shape[1] > self._limit:
            return None
        with torch.inference_mode():
            output = self._encoder(**inputs.to(self._encoder.device), output_hidden_states=True)
        states = output.hidden_states[self._layer].float().cpu().numpy()
        (first, left), (second, right) = (_pieces(states[i], inputs.word_ids(i)) for i in (0, 1))
        if not (left and right):
            return [], 0.0
        first, second = (s / np.linalg.norm(s, axis=1, keepdims=True) for s in (first, second))
        similarity = (first @ second.T + 1) / 2
        rows, columns = itermax(similarity).nonzero()
        links = {(left[row], right[column]) for row, column in zip(rows, columns, strict=True)}
        return sorted(links), float(similarity[rows, columns].mean())


def itermax(similarity: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Link the pieces that are each other's best match, then try again for those left over."""

    def mutual(scores: NDArray[np.float32]) -> NDArray[np.bool_]:
        rows, columns = np.indices(scores.shape)
        return (columns == scores.argmax(axis=1)[:, None]) & (rows == scores.argmax(axis=0))

    links = mutual(similarity)
    free_rows, free_columns = ~links.any(axis=1, keepdims=True), ~links.any(axis=0)
    if min(links.shape) <= 2 or not (free_rows.any() and free_columns.any()):
        return links
    weights = np.where(free_rows & free_columns, 1, _SECOND_CHANCE * (free_rows | free_columns))
    return links | (mutual(similarity * weights) & (weights > 0))


def _pieces(
    states: NDArray[np.float32], words: list[int | None]
) -> tuple[NDArray[np.float32], list[int]]:
    """The states of the pieces that spell words, and which word each belongs to."""
    return states[[word is not None for word in words]], [w for w in words if w is not None]
