"""Quantising an encoder's vocabulary before training, so that its layers make up for the loss."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from hf_discourse.errors import DiscourseError
from hf_discourse.runtime.graphs_file import is_bert_like
from hf_discourse.storage.packed import Vocabulary, is_packed, read_vocabulary

_PART = 4  # numbers to a byte; at 8, connective F1 falls by 3 points
_CODES = 256
_SAMPLE, _ITERATIONS = 40_000, 15


def quantise_vocabulary(stock: Any, source: Path) -> Vocabulary:
    """Replace and freeze the model's table. One that was packed in `source` keeps its codes."""
    table = stock.get_input_embeddings().weight.requires_grad_(False)
    if not is_bert_like(stock.config.to_dict()) or table.shape[1] % _PART:
        raise DiscourseError("packed needs a BERT, RoBERTa or XLM-R encoder")
    if is_packed(source):
        return read_vocabulary(source)
    vocabulary = product_quantised(table.detach().cpu().numpy())
    table.copy_(torch.from_numpy(vocabulary.table()))
    return vocabulary


def product_quantised(table: NDArray[np.float32]) -> Vocabulary:
    sample = np.random.default_rng(0).permutation(len(table))[:_SAMPLE]
    codes, centres = [], []
    for part in np.split(table, table.shape[1] // _PART, axis=1):
        count = min(_CODES, len(sample))
        clusters = KMeans(count, max_iter=_ITERATIONS, random_state=0)
        with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
            clusters.fit(part[sample])
        codes.append(clusters.predict(part).astype(np.uint8))
        centres.append(clusters.cluster_centers_.astype(np.float32))
    return Vocabulary(np.stack(codes, axis=1), np.stack(centres))
