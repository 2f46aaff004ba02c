"""Texts that hold a continued model in place while it learns from a small corpus.

They are the bank's written part, which ships in the package. A model that follows the bank's
convention gets their labels, and any other its own predictions.
"""

import random
from collections.abc import Sequence

from hf_discourse.core.document import Document
from hf_discourse.corpora.bank.origins import CONVENTION
from hf_discourse.corpora.bank.reading import written_documents
from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.parsing.engine import Engine
from hf_discourse.training.recipe import Recipe

Weighted = tuple[list[Document], float]

_SMALL_CORPUS = 5000  # relations
_EPOCHS_OF_TEXT = 4  # so that the same texts do not come back every epoch


def replay_share(recipe: Recipe, corpora: Sequence[Weighted]) -> float:
    """Characters of replayed text for each character of the recipe's own."""
    if not recipe.init_from or recipe.unit != "window" or recipe.zero_shot:
        return 0.0
    if recipe.replay is not None:
        return recipe.replay
    relations = sum(len(d.relations) for documents, _ in corpora for d in documents)
    return float(relations < _SMALL_CORPUS)


def replayed(model: DiscourseModel, recipe: Recipe, corpora: Sequence[Weighted]) -> list[Weighted]:
    if not (share := replay_share(recipe, corpora)) or "connective" not in model.settings.heads:
        return []
    wanted = share * sum(weight * len(d.text) for documents, weight in corpora for d in documents)
    rng = random.Random(recipe.data_seed)
    # Longer texts tend to come first, as they hold the relations that have no connective.
    texts = sorted(written_documents(), key=lambda d: rng.random() / (1 + len(d.relations)))
    chosen, characters = [], 0
    while texts and characters < _EPOCHS_OF_TEXT * wanted:
        chosen.append(texts.pop(0))
        characters += len(chosen[-1].text)
    if CONVENTION not in model.settings.conventions:
        chosen = list(Engine(model).parse(chosen))
    return [(chosen, wanted / characters)] if chosen else []
