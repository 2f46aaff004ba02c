"""Seeded parts of a corpus. Under one seed, a smaller fraction lies inside a larger one."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from hf_discourse.core.document import Document, edit_document
from hf_discourse.core.spans import Spans
from hf_discourse.corpora.corpus import Splits
from hf_discourse.text.cleaning import clean
from hf_discourse.text.passages import passages_of
from hf_discourse.text.sentences import sentence_starts


def count_relations(documents: Sequence[Document]) -> int:
    return sum(len(document.relations) for document in documents)


def sample_documents(documents: Sequence[Document], fraction: float, seed: int) -> list[Document]:
    chosen = _choose(len(documents), fraction, seed)
    return [document for index, document in enumerate(documents) if index in chosen]


def sample_sentences(documents: Sequence[Document], fraction: float, seed: int) -> list[Document]:
    """The documents without their other sentences. Only their connectives are still whole."""
    sentences = [_sentences(document.text) for document in documents]
    chosen = _choose(sum(map(len, sentences)), fraction, seed)
    kept = []
    first = 0
    for document, spans in zip(documents, sentences, strict=True):
        cuts = [(*span, "") for index, span in enumerate(spans, first) if index not in chosen]
        first += len(spans)
        if len(cuts) < len(spans):
            cut = edit_document(document, cuts)
            signals = tuple(replace(r, arg1=(), arg2=()) for r in cut.relations if r.connective)
            layers = cut.layers & {"connectives", "types"}
            kept.append(replace(cut, relations=signals, layers=layers))
    return kept


def split_relations(splits: Splits, seed: int) -> Splits:
    """The passages of train, dev and test together, divided 80/10/10."""
    passages = passages_of(d for name in ("train", "dev", "test") for d in splits.get(name, ()))
    random.Random(seed).shuffle(passages)
    tenth = round(len(passages) / 10)
    parts = {
        "train": passages[2 * tenth :],
        "dev": passages[tenth : 2 * tenth],
        "test": passages[:tenth],
    }
    return {name: part for name, part in parts.items() if part}


def _choose(count: int, fraction: float, seed: int) -> set[int]:
    order = random.Random(seed).sample(range(count), count)
    return set(order[: math.ceil(round(count * fraction, 6))])


def _sentences(text: str) -> Spans:
    """Spans that tile the text, so each sentence takes the space after it along."""
    cleaned, origin = clean(text)
    firsts = origin.move(tuple((start, start + 1) for start in sentence_starts(cleaned)))
    return tuple(pairwise(sorted({0, *(start for start, _ in firsts[1:]), len(text)})))
