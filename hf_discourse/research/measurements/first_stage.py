"""The bundled model's first stage beside two variants: without the bank, and on XLM-R large."""

from pathlib import Path
from typing import Any

from hf_discourse.corpora.bank.origins import BANK_ORIGINS, CHECKLIST, MAIN_LANGUAGES
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.evaluation.checklist import ALL_KINDS
from hf_discourse.evaluation.figures import headline
from hf_discourse.parsing.parser import Parser
from hf_discourse.parsing.scoring import score_parser
from hf_discourse.publishing.cards import percent
from hf_discourse.research.markdown import markdown
from hf_discourse.training.recipe import read_yaml, vary_recipe
from hf_discourse.training.run import train

_RECIPE = Path("recipes/bundled/1-start.yaml")
TITLES = {"gold": "Gold alone", "base": "Gold and the bank", "large": "The same, XLM-R large"}
# Every so many documents of each dev split, to keep scoring shorter than training.
_STRIDES = {"gdtb": 3, "chinese-ted": 1, "bank-tr": 2, "bank-zh": 2, "bank-en": 2, CHECKLIST: 1}


def measure_variant(name: str, data_dir: Path | None) -> dict[str, Any]:
    """Train the variant, unless its run is finished, and score it in int8."""
    changes = _changes(name) | ({"data_dir": str(data_dir)} if data_dir else {})
    run = train(vary_recipe(_RECIPE, [(key, value, name) for key, value in changes.items()]))
    parser = Parser.from_pretrained(run, backend="onnx")
    reports = {
        corpus: score_parser(parser, load_corpus(corpus, data_dir)["dev"][::stride])
        for corpus, stride in _STRIDES.items()
    }
    lists = reports.pop(CHECKLIST)["checklist"]
    return {
        "dev": {corpus: headline(report) for corpus, report in reports.items()},
        "checklist": {code: lists[code][ALL_KINDS]["share"] for code in MAIN_LANGUAGES},
    }


def _changes(name: str) -> dict[str, Any]:
    gold = [use for use in read_yaml(_RECIPE)[0]["corpora"] if use["name"] not in BANK_ORIGINS]
    large = {"encoder": "FacebookAI/xlm-roberta-large", "encoder_revision": None}
    large_training = {"frozen_layers": 12, "learning_rate": 2.5e-4}
    variants: dict[str, dict[str, Any]] = {
        "base": {},
        "gold": {"corpora": gold, "output_dir": "runs/gold-1"},
        "large": {**large, **large_training, "output_dir": "runs/large-1"},
    }
    return variants[name]


def first_stage_table(variants: dict[str, Any]) -> str:
    def pair(figures: dict[str, float]) -> str:
        return f"{percent(figures['connectives'])} / {percent(figures['relations'])}"

    found = [variants[name] for name in TITLES]
    lines = [[c, *(pair(each["dev"][c]) for each in found)] for c in found[0]["dev"]]
    lines += (
        [f"checklist, {language}", *(percent(each["checklist"][code]) for each in found)]
        for code, language in MAIN_LANGUAGES.items()
    )
    return markdown(["Dev", *TITLES.values()], lines)
