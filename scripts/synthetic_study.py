"""Compare synthetic corpora with gold data alone, at equal steps. Finished runs are skipped.

    scripts/run python scripts/synthetic_study.py recipes/studies/synthetic/open.yaml --split dev

docs/augmentation.md describes the grid file.
"""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from hf_discourse import Document, Parser, load_corpus
from hf_discourse.augmentation.labelling import Augmentation, augment, tagged_phrases
from hf_discourse.augmentation.parallel import ParallelText
from hf_discourse.augmentation.settings import ALIGNER, Method, Rules
from hf_discourse.cli import options
from hf_discourse.corpora.catalogue import data_folder
from hf_discourse.corpora.corpus import DESCRIPTION
from hf_discourse.errors import DiscourseError, reported
from hf_discourse.formats.jsonl import write_documents
from hf_discourse.formats.lexicon import read_lexicon
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.parsing.scoring import score_parser
from hf_discourse.storage.files import open_staged, read_json, read_text, write_json
from hf_discourse.training.recipe import Recipe, read_recipe
from hf_discourse.training.recipe_corpora import load_corpora
from hf_discourse.training.run import build_trainer, train
from hf_discourse.training.run_folder import is_finished

Split = Literal["dev", "test"]
FIGURES = ("connectives", "relations")


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Synthetic(Strict):
    method: Method
    threshold: float | None = None
    no_punctuation: bool = False
    drop_lost: bool = False
    lexicon: str | None = None


class Row(Strict):
    synthetic: str | None = None
    gold: bool | Literal["last"] = True
    seeds: dict[Split, list[int]]

    @property
    def name(self) -> str:
        if self.gold == "last":
            return f"{self.synthetic},gold"
        return "+".join(filter(None, ["gold" if self.gold else None, self.synthetic]))


class Language(Strict):
    gold: str
    source: str
    target: str
    document_ids: str | None = None
    alignments: str | None = None
    folds: bool = False
    recipe: str
    options: list[str] = []
    rows: list[Row]


class Grid(Strict):
    runs: Path
    results: Path
    source_recipe: str
    aligner: str = ALIGNER
    synthetic: dict[str, Synthetic]
    languages: dict[str, Language]

    @model_validator(mode="after")
    def check_rows(self) -> "Grid":
        for row in (row for language in self.languages.values() for row in language.rows):
            if row.synthetic not in self.synthetic and (row.synthetic or row.gold is not True):
                raise ValueError(f"a row needs one of {', '.join(self.synthetic)} as `synthetic`")
        return self


@dataclass
class Part:
    """A training set: a language's whole train split, or a fold of it."""

    grid: Grid
    recipes: Path
    data: Path
    language: Language
    folder: Path
    documents: Sequence[Document]

    def recipe(self, name: str, folders: list[Path], seed: int, *more: str) -> Recipe:
        """Each corpus gets an equal share of the steps."""
        sizes = [sum(len(d.text) for d in load_corpus(folder)["train"]) for folder in folders]
        corpora = [
            {"name": str(folder), "weight": max(sizes) / size}
            for folder, size in zip(folders, sizes, strict=True)
        ]
        words = ["--output_dir", str(self.folder / name), "--seed", str(seed), *more]
        words += ["--corpora", yaml.safe_dump(corpora, default_flow_style=True)]
        return read_recipe(self.recipes / self.language.recipe, self.language.options + words)

    def gold(self) -> Path:
        with open_staged(self.folder / "gold" / "train.jsonl") as stream:
            write_documents(self.documents, stream)
        return self.folder / "gold"

    def tagger(self) -> Path:
        """Gold alone with the first seed, which also labels the target side."""
        return train(self.recipe("tagger", [self.gold()], 1))

    def synthetic(self, name: str) -> Path:
        if (folder := self.folder / name).is_dir():
            return folder
        asked, own = self.grid.synthetic[name], self.language
        candidates = tagged_phrases(self.documents)
        if asked.lexicon:
            candidates |= read_lexicon(self.data / asked.lexicon)
        ids, links = (self.data / f if f else None for f in (own.document_ids, own.alignments))
        plan = Augmentation(
            ParallelText(self.data / own.source, self.data / own.target, ids, links),
            [ModelChoice(str(self.grid.runs / "english"), backend="torch")],
            [ModelChoice(str(self.tagger()), backend="torch")],
            Rules(asked.method, candidates, asked.threshold, asked.no_punctuation, asked.drop_lost),
            aligner=self.grid.aligner,
        )
        augment(plan, folder, self.grid.runs / "work")
        return folder

    def run(self, row: Row, seed: int, held_out: Sequence[Document]) -> dict[str, Any]:
        folders = [self.synthetic(row.synthetic)] if row.synthetic else []
        result: dict[str, Any] = {}
        if folders:
            description = read_json(folders[0] / DESCRIPTION)
            result = {key: description[key] for key in ("kept", "counts")}
        recipe = self.recipe("scratch", folders + [self.gold()] * bool(row.gold), seed)
        steps = recipe.training["max_steps"]
        if row.gold == "last":
            half = ["--max_steps", str(steps // 2)]
            first = train(self.recipe(f"{row.synthetic}.{seed}", folders, seed, *half))
            recipe = self.recipe("scratch", [self.gold()], seed, *half, "--init_from", str(first))
        if not row.synthetic and seed == 1:
            parser = Parser.from_pretrained(self.tagger(), backend="torch")
        else:
            trainer = build_trainer(recipe, load_corpora(recipe))
            trainer.train()
            parser = Parser(trainer.objective.model)
        report = score_parser(parser, held_out)
        scores = {
            figure: {key: report[figure][key] for key in ("f1", "gold", "predicted")}
            for figure in FIGURES
            if figure in report
        }
        return {"steps": steps, "scores": scores} | result


def main(
    grid_file: Path,
    split: Annotated[Split, typer.Option(help="Choose on dev; score test once.")] = "dev",
    only: Annotated[list[str] | None, typer.Option(help="A row, such as tr/gold.")] = None,
    data_dir: options.DataDir = None,
) -> None:
    with reported():
        try:
            grid = Grid.model_validate(yaml.safe_load(read_text(grid_file)))
        except (ValidationError, yaml.YAMLError) as error:
            raise DiscourseError(f"{grid_file}: {' '.join(str(error).split())}") from None
        data = data_folder(data_dir)
        words = ["--output_dir", str(grid.runs / "english"), "--data_dir", str(data)]
        english = read_recipe(grid_file.parent / grid.source_recipe, words)
        tables = []
        for code, language in grid.languages.items():
            parts = divide(language, split, data)
            tables += ["", f"| {code}, {split} | Sentences | Connective F1 | Whole-relation F1 |"]
            tables.append("|---|---|---|---|")
            for row in language.rows:
                if split not in row.seeds or (only and f"{code}/{row.name}" not in only):
                    continue
                runs: list[list[dict[str, Any]]] = []
                for seed in row.seeds[split]:
                    runs.append([])
                    for name, (documents, held_out) in parts.items():
                        path = grid.results / code / split / f"{row.name}.{name}.{seed}.json"
                        if not path.is_file():
                            if not is_finished(grid.runs / "english"):
                                train(english)
                            folder = grid.runs / code / name
                            part = Part(grid, grid_file.parent, data, language, folder, documents)
                            write_json(path, part.run(row, seed, held_out))
                        runs[-1].append(read_json(path))
                tables.append(table_row(row.name, runs))
        print("\n".join(tables))


def divide(
    language: Language, split: Split, data: Path
) -> dict[str, tuple[list[Document], list[Document]]]:
    """Each part's training and held-out documents. With folds, each document is held out once."""
    corpus = load_corpus(language.gold, data, download=True)
    documents = corpus["train"]
    if split == "dev" and language.folds:
        return {f"without_{d.id}": ([o for o in documents if o != d], [d]) for d in documents}
    return {"all": (documents, corpus[split])}


def pooled_f1(scores: list[dict[str, float]]) -> float:
    sizes = [score["gold"] + score["predicted"] for score in scores]
    return 100 * statistics.fmean([score["f1"] for score in scores], sizes)


def table_row(name: str, runs: list[list[dict[str, Any]]]) -> str:
    """`runs` has a list of folds for each seed."""
    kept = [run["kept"]["sentences"] for run in runs[0] if "kept" in run]
    cells = [name.replace("+", " + ").replace(",", ", then ")]
    cells.append(f"{statistics.fmean(kept):,.0f}" if kept else "")
    for figure in FIGURES:
        if figure not in runs[0][0]["scores"]:
            cells.append("")
            continue
        values = [pooled_f1([run["scores"][figure] for run in folds]) for folds in runs]
        spread = f" ± {statistics.stdev(values):.1f}" if len(values) > 1 else ""
        cells.append(f"{statistics.fmean(values):.1f}{spread}")
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    typer.run(main)
