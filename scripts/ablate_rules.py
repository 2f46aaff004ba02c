"""Score dev without each of the rules that follow the heads.

scripts/run python scripts/ablate_rules.py -o results/rules.json
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Annotated, Any
from unittest.mock import patch

import typer
from typer import Option

from accuracy_tables import rules_table
from hf_discourse.cli import options
from hf_discourse.corpora.bank.origins import CHECKLIST
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.errors import reported
from hf_discourse.parsing import decoding
from hf_discourse.parsing.engine import Engine
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.storage.files import write_json
from hf_discourse.storage.model_settings import Settings
from remembering import Remembering

CORPORA = ("gdtb", "chinese-ted", "pcc", "bank-tr", "bank-zh", "bank-en", CHECKLIST)


def ablations(settings: Settings) -> Iterator[tuple[str, AbstractContextManager[Any]]]:
    def unchanged(drafts: Any, _: Any) -> Any:
        return drafts

    def never(*_: Any) -> bool:
        return False

    yield "all", nullcontext()
    yield "A connective is a whole word", patch.object(settings.decoding, "whole_words", False)
    yield "A Chinese fragment is widened", patch.object(settings, "han_connectives", [])
    for title, function, stand_in in (
        ("One relation to a gap", "_without_second_relations", unchanged),
        ("A sure sense may join *and*", "_says_more_than_and", never),
        ("A heading is no argument", "_without_labels", unchanged),
        ("Signs and brackets stay", "tidy_arguments", lambda _, *both: both),
    ):
        yield title, patch.object(decoding, function, stand_in)


def ablate(model: str, data_dir: Path | None) -> dict[str, Any]:
    loaded = ModelChoice(model, backend="onnx").load().model
    results: dict[str, dict[str, Any]] = {}
    for name in CORPORA:
        engine, dev = Engine(Remembering(loaded)), load_corpus(name, data_dir)["dev"]
        for title, without in ablations(loaded.settings):
            with without:
                report = engine.score(dev)
            figures = {key: report[key]["f1"] for key in ("connectives", "relations")}
            results.setdefault(title, {})[name] = figures
    return {"model": model, "split": "dev", "rules": results}


def main(
    output: Annotated[Path, Option("--output", "-o")],
    model: str = "bundled-open",
    data_dir: options.DataDir = None,
) -> None:
    with reported():
        write_json(output, report := ablate(model, data_dir))
        print(rules_table(report["rules"]))


if __name__ == "__main__":
    typer.run(main)
