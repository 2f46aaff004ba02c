"""One run of a grid that compares synthetic corpora with gold data alone, at equal steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hf_discourse.augmentation.labelling import Augmentation, augment, tagged_phrases
from hf_discourse.augmentation.parallel import ParallelText
from hf_discourse.augmentation.settings import Rules
from hf_discourse.core.document import Document
from hf_discourse.corpora.catalogue import data_folder
from hf_discourse.corpora.corpus import DESCRIPTION
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.errors import DiscourseError
from hf_discourse.formats.jsonl import write_documents
from hf_discourse.formats.lexicon import read_lexicon
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.parsing.parser import Parser
from hf_discourse.research.studies.grid import Parallel, Row, Synthetic
from hf_discourse.storage.files import open_staged, read_json
from hf_discourse.training.recipe import CorpusUse, Recipe, read_recipe
from hf_discourse.training.recipe_corpora import load_corpora, open_corpus
from hf_discourse.training.run import build_trainer, train
from hf_discourse.training.run_folder import is_finished

FIGURES = ("connectives", "relations")
_LABELLING_SEED = 1


def run(
    row: Row, recipe: Recipe, parallel: Parallel, grid_folder: Path, split: str
) -> dict[str, Any]:
    """The scores on `split`, by fold. The recipe's one corpus is the gold one."""
    if len(recipe.corpora) != 1 or recipe.training.get("max_steps", -1) < 2:
        raise DiscourseError("a grid with `parallel` needs one corpus, and max_steps of 2 or more")
    corpus = open_corpus(recipe.corpora[0], recipe)
    documents = corpus["train"]
    if split == "dev" and parallel.folds:
        folds = {f"without_{d.id}": ([o for o in documents if o != d], [d]) for d in documents}
    else:
        folds = {"all": (documents, corpus[split])}
    if not is_finished(parallel.source_model):
        words = ["--output_dir", str(parallel.source_model)]
        words += ["--data_dir", str(data_folder(recipe.data_dir))]
        train(read_recipe(grid_folder / parallel.source_recipe, words))
    runs = Path(recipe.training["output_dir"]).parent
    return {
        name: _Fold(parallel, recipe, runs / name, training).run(row, held_out)
        for name, (training, held_out) in folds.items()
    }


@dataclass(frozen=True)
class _Fold:
    """A training set: the whole train split, or all of it but one document."""

    parallel: Parallel
    recipe: Recipe
    folder: Path
    documents: Sequence[Document]

    def run(self, row: Row, held_out: Sequence[Document]) -> dict[str, Any]:
        folders = [self._synthetic(row.synthetic)] if row.synthetic else []
        description = read_json(folders[0] / DESCRIPTION) if folders else {}
        report = self._trained(row, folders).engine.score(held_out)
        scores = {
            figure: {key: report[figure][key] for key in ("f1", "gold", "predicted")}
            for figure in FIGURES
            if figure in report
        }
        made = {key: description[key] for key in ("kept", "counts") if description}
        return {"steps": self.recipe.training["max_steps"], "scores": scores} | made

    def _trained(self, row: Row, synthetic: list[Path]) -> Parser:
        seed = self.recipe.training["seed"]
        if not synthetic and seed == _LABELLING_SEED:
            return Parser.from_pretrained(self._target_model(), backend="torch")
        if row.gold == "last":
            half = self.recipe.training["max_steps"] // 2
            first = train(self._varied(f"{row.slug}.{seed}", synthetic, max_steps=half))
            recipe = self._varied("scratch", [self._gold()], max_steps=half)
            recipe = recipe.model_copy(update={"init_from": str(first)})
        else:
            recipe = self._varied("scratch", synthetic + [self._gold()] * bool(row.gold))
        trainer = build_trainer(recipe, load_corpora(recipe))
        trainer.train()
        return Parser(trainer.objective.model)

    def _varied(self, name: str, folders: list[Path], **training: int) -> Recipe:
        """The recipe on these corpora, each of which gets an equal share of the steps."""
        sizes = [sum(len(d.text) for d in load_corpus(folder)["train"]) for folder in folders]
        corpora = [
            CorpusUse.model_validate({"name": str(folder), "weight": max(sizes) / size})
            for folder, size in zip(folders, sizes, strict=True)
        ]
        changed = self.recipe.training | training | {"output_dir": str(self.folder / name)}
        return self.recipe.model_copy(update={"corpora": corpora, "training": changed})

    def _gold(self) -> Path:
        with open_staged(self.folder / "gold" / "train.jsonl") as stream:
            write_documents(self.documents, stream)
        return self.folder / "gold"

    def _target_model(self) -> Path:
        """The run on gold alone, which also labels the target side."""
        return train(self._varied("tagger", [self._gold()], seed=_LABELLING_SEED))

    def _synthetic(self, asked: Synthetic) -> Path:
        if (folder := self.folder / asked.folder_name).is_dir():
            return folder
        own, data = self.parallel, data_folder(self.recipe.data_dir)
        candidates = tagged_phrases(self.documents)
        if asked.lexicon:
            candidates |= read_lexicon(data / asked.lexicon)
        ids, links = (data / f if f else None for f in (own.document_ids, own.alignments))
        plan = Augmentation(
            ParallelText(data / own.source, data / own.target, ids, links),
            [ModelChoice(str(own.source_model), backend="torch")],
            [ModelChoice(str(self._target_model()), backend="torch")],
            Rules(asked.method, candidates, asked.threshold, asked.no_punctuation, asked.drop_lost),
            aligner=own.aligner,
        )
        augment(plan, folder, self.folder.with_name("work"))
        return folder
