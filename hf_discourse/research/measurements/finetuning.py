"""What `finetune` gains on a new genre, and what it costs on the open corpora."""

import tempfile
from pathlib import Path
from typing import Any

from hf_discourse.corpora.corpus import Corpus
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.evaluation.figures import TITLES, headline
from hf_discourse.parsing.parser import Parser
from hf_discourse.parsing.scoring import score_parser
from hf_discourse.publishing.cards import percent
from hf_discourse.research.markdown import markdown
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import BUNDLED, METRICS
from hf_discourse.training.finetuning import finetune

_STORIES, _FEW_DOCUMENTS = 14, 6


def measure_gain(model: str, data_dir: Path | None) -> dict[str, Any]:
    """On Turkish children's stories, which `model` must never have seen."""
    bank = load_corpus("bank-tr", data_dir)
    stories = [d for d in bank["train"] if d.meta["genre"] == "story"][:_STORIES]
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Corpus("stories", bank.origin, {"train": stories})
        return {"model": model} | finetune(corpus, Path(scratch) / "run", model)


def measure_forgetting(data_dir: Path | None) -> dict[str, Any]:
    """The bundled model's dev figures, before and after six documents that it has not met."""
    bank = load_corpus("bank-en", data_dir)
    unmet = [d for d in bank["dev"] if d.meta["source"] != "written"][:_FEW_DOCUMENTS]
    before = read_json(BUNDLED / METRICS)["scores"]["dev"]
    with tempfile.TemporaryDirectory() as scratch:
        finetune(Corpus("six", bank.origin, {"train": unmet}), folder := Path(scratch) / "run")
        parser = Parser.from_pretrained(folder, backend="torch-float32")
        return {
            name: {
                "before": headline(before[name]),
                "after": headline(score_parser(parser, load_corpus(name, data_dir)["dev"])),
            }
            for name in ("gdtb", "chinese-ted")
        }


def gain_table(gain: dict[str, Any]) -> str:
    lines = ([when.title(), *map(percent, gain[when].values())] for when in ("before", "after"))
    return markdown([f"{gain['held_out_relations']} held-out relations", *TITLES.values()], lines)
