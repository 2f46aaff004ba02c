"""A checkpoint's card, from its recipe, its metrics file and what the model itself outputs."""

from pathlib import Path
from typing import Any

import regex
import yaml
from transformers import pipeline

from hf_discourse.corpora.bank.facts import bank_facts
from hf_discourse.corpora.catalogue import CATALOGUE
from hf_discourse.evaluation.figures import HEADLINE, TITLES, headline
from hf_discourse.modeling.encoders import quiet_transformers
from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.modeling.stock_tagger import NOT_SERVED
from hf_discourse.parsing.parser import Parser
from hf_discourse.publishing.cards import render_card
from hf_discourse.publishing.discretion import without_folders
from hf_discourse.publishing.hub_metadata import language_codes, license_keys, slug, write_terms
from hf_discourse.publishing.licenses import strictest
from hf_discourse.storage.files import read_json, write_text
from hf_discourse.storage.model_files import CARD, METRICS, PLACEHOLDER_ID, RECIPE
from hf_discourse.storage.yaml_files import load_yaml

EXAMPLES = {
    "en": "The match was called off because it rained. But the fans did not leave.",
    "tr": "Yağmur yağdığı için maç iptal edildi. Ama taraftarlar gitmedi.",
    "zh": "因为下雨，所以比赛取消了。但是球迷没有离开。",
}
_FIRST_SENTENCE = regex.compile("[.。]")
_HUB_ID = regex.compile(r"\w[\w.-]*(/[\w.-]+)?")


def write_card(folder: Path, model: DiscourseModel) -> None:
    """Describe the checkpoint in `folder`, which holds `model`."""
    recipe = without_folders(load_yaml(folder / RECIPE))
    metrics = read_json(folder / METRICS)
    settings = model.settings.model_copy()
    settings.base_model = without_folders(settings.base_model)
    corpora = {name: _current_terms(name, origin) for name, origin in metrics["corpora"].items()}
    languages = language_codes(origin["language"] for origin in corpora.values())
    texts = [text for code, text in EXAMPLES.items() if {code, "multilingual"} & {*languages}]
    texts = texts or [EXAMPLES["en"]]
    served = model.stock.config.id2label[0] != NOT_SERVED
    passage = _FIRST_SENTENCE.split(texts[0])[0] if settings.unit == "passage" else None
    base = model.settings.base_model
    on_hub = _HUB_ID.fullmatch(base) and not Path(base).exists()
    license = strictest((origin["license"] for origin in corpora.values()), holds_the_text=False)
    metadata = {
        "library_name": "transformers",
        "pipeline_tag": "token-classification" if served else None,
        "language": [code for code in languages if code != "multilingual"]
        or list(EXAMPLES)[: len(texts)],
        **license_keys(license, "training-data-terms"),
        "base_model": settings.base_model if on_hub else None,
        "datasets": list(dict.fromkeys(o["dataset"] for o in corpora.values() if o.get("dataset"))),
        "tags": ["hf-discourse", "discourse-parsing", "pdtb"],
        "widget": [{"text": text} for text in texts] if served else None,
        "model-index": _model_index(metrics["scores"], corpora),
    }
    card = render_card(
        "model.md.jinja",
        metadata,
        model_id=PLACEHOLDER_ID,
        settings=settings,
        corpora=corpora,
        titles=TITLES,
        scores=[
            (name, split, headline(report), _is_model_labelled(name, corpora))
            for split, reports in metrics["scores"].items()
            for name, report in reports.items()
        ],
        recipe=yaml.safe_dump(
            {key: value for key, value in recipe.items() if not key.endswith("_dir")},
            sort_keys=False,
            allow_unicode=True,
            default_flow_style=None,
        ),
        continued=bool(recipe.get("init_from")),
        bank=bank_facts(corpora),
        texts=texts,
        limit=model.tokenizer.model_max_length,
        random_split=any(use.get("random_split") for use in recipe["corpora"]),
        tagged=_stock_output(model, texts) if served else None,
        parsed=Parser(model).parse(texts[0]).relations if "connective" in settings.heads else None,
        passage=passage,
        classified=passage and Parser(model).classify(passage),
    )
    write_text(folder / CARD, card)
    if license == "other":
        write_terms(folder, corpora)


def _current_terms(name: str, origin: dict[str, Any]) -> dict[str, Any]:
    """What a model recorded of an open corpus may since have been corrected."""
    known = CATALOGUE[name].origin if name in CATALOGUE else None
    if not (known and known.url and known.url == origin.get("url")):
        return origin
    return origin | {"license": known.license, "remark": known.remark}


def _stock_output(model: DiscourseModel, texts: list[str]) -> list[list[tuple[str, str]]]:
    with quiet_transformers():
        tagger: Any = pipeline(
            "token-classification",
            model=model.stock,
            tokenizer=model.tokenizer,
            device=model.device,
            aggregation_strategy="simple",
            stride=min(32, model.tokenizer.model_max_length // 4),
        )
        return [
            [(text[span["start"] : span["end"]], span["entity_group"]) for span in tagger(text)]
            for text in texts
        ]


def _is_model_labelled(name: str, corpora: dict[str, Any]) -> bool:
    named = name in CATALOGUE and CATALOGUE[name].origin.model_labelled
    return named or bool(corpora.get(name, {}).get("model_labelled"))


def _model_index(
    scores: dict[str, dict[str, Any]], corpora: dict[str, Any]
) -> list[dict[str, Any]]:
    results = [
        {
            "task": {"type": "token-classification", "name": "Shallow discourse parsing"},
            "dataset": {
                "type": slug(name),
                "name": name + " (model-labelled)" * _is_model_labelled(name, corpora),
                "split": split,
            },
            "metrics": [
                {"type": HEADLINE[figure], "name": TITLES[figure], "value": round(100 * value, 1)}
                for figure, value in headline(report).items()
            ],
        }
        for split, reports in scores.items()
        for name, report in reports.items()
        if headline(report)
    ]
    return [{"name": "hf-discourse", "results": results}] if results else []
