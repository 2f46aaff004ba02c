"""One run of a grid: trained or counted, then scored."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hf_discourse.core.document import Document
from hf_discourse.corpora.corpus import Corpus
from hf_discourse.corpora.subsets import count_relations
from hf_discourse.errors import DiscourseError
from hf_discourse.evaluation.baselines import Baseline
from hf_discourse.evaluation.figures import headline
from hf_discourse.parsing.engine import Engine
from hf_discourse.research.studies.grid import Grid, Row, ScoredCorpus
from hf_discourse.training.finishing import finish, training_record
from hf_discourse.training.recipe import CorpusUse, Recipe
from hf_discourse.training.recipe_corpora import load_corpora, open_corpus
from hf_discourse.training.run import fit
from hf_discourse.training.run_folder import is_finished, lasting_keys


def tested_corpora(row: Row, recipe: Recipe) -> list[ScoredCorpus]:
    return row.test or [ScoredCorpus.of(use) for use in recipe.corpora]


def describe(grid: Grid, row: Row, recipe: Recipe) -> dict[str, Any]:
    """What a result must agree with to stand for this run."""
    settings: dict[str, Any] = {
        "baseline": row.baseline,
        "recipe": lasting_keys(recipe.to_dict()),
        "tested": [each.model_dump(exclude_none=True) for each in tested_corpora(row, recipe)],
    }
    if grid.parallel:
        settings["parallel"] = grid.parallel.model_dump(mode="json", exclude_defaults=True)
        settings["synthetic"] = row.synthetic and row.synthetic.model_dump(exclude_defaults=True)
        settings["gold"] = row.gold
    return settings


def run(row: Row, recipe: Recipe, test: bool, keep_model: bool) -> dict[str, Any]:
    corpora = load_corpora(recipe)
    tested = tested_corpora(row, recipe) if test else []
    # A test corpus that is missing should stop the run before it has trained.
    held_out = {each.title: _held_out(each, recipe, corpora) for each in tested}
    result: dict[str, Any] = {}
    result["trained_on"] = {
        corpus.name: {
            "characters": sum(len(document.text) for document in corpus["train"]),
            "relations": count_relations(corpus["train"]),
        }
        for corpus in corpora
    }
    if row.baseline:
        result["dev"] = {
            c.name: headline(_count(corpora, recipe, c["dev"], c.origin.language))
            for c in corpora
            if "dev" in c.splits
        }
        scores = {name: _count(corpora, recipe, *held) for name, held in held_out.items()}
    else:
        trainer = fit(recipe, corpora)
        engine = Engine(trainer.objective.model)
        scores = {name: engine.score(gold) for name, (gold, _) in held_out.items()}
        result["training"] = training_record(trainer)
        folder = Path(recipe.training["output_dir"])
        if keep_model and not is_finished(folder):
            finish(trainer, corpora, folder)
    return result | ({"test": scores} if test else {})


def _count(
    corpora: Sequence[Corpus], recipe: Recipe, gold: list[Document], language: str | None
) -> dict[str, Any]:
    training = [document for corpus in corpora for document in corpus["train"]]
    return Baseline(training, language, recipe.altlex).predict(gold, recipe.heads).score()


def _held_out(
    tested: ScoredCorpus, recipe: Recipe, corpora: Sequence[Corpus]
) -> tuple[list[Document], str | None]:
    """The documents to score, and their language."""
    corpus = open_corpus(CorpusUse(**tested.model_dump(exclude={"splits"})), recipe)
    for own, use in zip(corpora, recipe.corpora, strict=True):
        is_divided_alike = bool(use.random_split) == bool(tested.random_split)
        if own.name == corpus.name and not (is_divided_alike and _are_held_out(tested.splits)):
            raise DiscourseError(f"{tested.title} holds data that this run trains or tunes on")
    return [d for split in tested.splits for d in corpus[split]], corpus.origin.language


def _are_held_out(splits: Sequence[str]) -> bool:
    return all(split.startswith("test") for split in splits)
