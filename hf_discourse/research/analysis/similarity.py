"""How alike the encoder finds the passages of one type."""

import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hf_discourse.core.document import TYPES, Document
from hf_discourse.parsing.labelling import read_passages
from hf_discourse.runtime.runnable import Runnable
from hf_discourse.text.passages import passages_of

MOST_PASSAGES = 2000  # of one type, since pairs grow with the square


def embed_by_type(model: Runnable, documents: Sequence[Document]) -> dict[str, NDArray[np.float32]]:
    """A vector for each passage of each type that has a pair."""
    passages = passages_of(d for d in documents if "types" in d.layers)
    vectors = {}
    for kind in TYPES:
        texts = [p.text for p in passages if p.relations[0].type == kind]
        rows = _embed(model, random.Random(0).sample(texts, min(len(texts), MOST_PASSAGES)))
        if len(rows) > 1:
            vectors[kind] = np.stack(rows)
    return vectors


def pairwise_cosines(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    units = _units(vectors)
    return (units @ units.T)[np.triu_indices(len(units), k=1)]


def cosines_with_others(vectors: dict[str, NDArray[np.float32]], kind: str) -> NDArray[np.float32]:
    """Of every pair of one passage of this type and one of another."""
    others = np.concatenate([each for name, each in vectors.items() if name != kind])
    return (_units(vectors[kind]) @ _units(others).T).ravel()


def _units(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _embed(model: Runnable, texts: Sequence[str]) -> list[NDArray[np.float32]]:
    """Only a passage model has been taught to gather a text in its first piece."""
    stop = 1 if model.settings.unit == "passage" else None
    return [
        states[mask][:stop].mean(axis=0)
        for _, reading in read_passages(model, texts)
        for states, mask in zip(
            reading.ask("states", {})["standardised"], reading.mask, strict=True
        )
    ]
