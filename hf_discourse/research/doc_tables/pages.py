"""Filling a page's tables, each of which stands between `<!-- table: NAME -->` and `<!-- end -->`.

Paths are relative to the root of a checkout.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import regex

from hf_discourse.errors import DiscourseError
from hf_discourse.research.doc_tables import accuracy, speed
from hf_discourse.research.labelling import agreement
from hf_discourse.research.measurements import finetuning
from hf_discourse.research.measurements.disrpt_files import disrpt_table
from hf_discourse.research.measurements.first_stage import first_stage_table
from hf_discourse.research.measurements.given_arguments import context_table
from hf_discourse.research.studies.driver import Study
from hf_discourse.storage.files import read_json, read_text, write_text

_METRICS = "hf_discourse/bundled/metrics.json"
_AGREEMENT = "hf_discourse/corpora/bank/labels/agreement.json"
_BENCHMARK = "results/benchmark.json"
# A table's file, the key within it if there is one, and what draws it.
_TABLES: dict[str, tuple[str, str | None, Callable[[Any], str]]] = {
    "summary": (_METRICS, "scores", accuracy.summary_table),
    "headline": (_METRICS, "scores", accuracy.human_table),
    "bank summary": (_METRICS, "scores", accuracy.bank_summary_table),
    "bank scores": (_METRICS, "scores", accuracy.bank_table),
    "checklist": (_METRICS, "scores", accuracy.checklist_table),
    "trust": (_METRICS, "scores", accuracy.trust_table),
    "details": (_METRICS, "scores", accuracy.details_table),
    "by type": (_METRICS, "scores", accuracy.by_type_table),
    "stock pipeline": ("results/stock_pipeline.json", "corpora", accuracy.stock_pipeline_table),
    "fourteen-way": (_METRICS, "scores", accuracy.fourteen_way_table),
    "given arguments": ("results/given_arguments.json", "corpora", context_table),
    "disrpt": ("results/disrpt.json", "files", disrpt_table),
    "lexicon groups": ("results/error_reports.json", "groups", accuracy.lexicon_groups_table),
    "bank agreement": (_AGREEMENT, None, agreement.agreement_table),
    "bank splits": (_AGREEMENT, None, lambda _: agreement.splits_table()),
    "bank sources": (_AGREEMENT, None, lambda _: agreement.sources_table()),
    "fine-tuning gain": ("results/finetuning.json", "gain", finetuning.gain_table),
    "forgetting": ("results/finetuning.json", "forgetting", accuracy.change_table),
    "parsing speed": (_BENCHMARK, None, speed.parsing_table),
    # The small model in this file has twelve layers, and is not the bundled one.
    "parsing speed with VNNI": (
        "results/benchmark_vnni.json",
        None,
        lambda benchmark: speed.parsing_table(benchmark, small=False),
    ),
    "scaling": (_BENCHMARK, "scaling", speed.scaling_table),
    "choice of model": (_BENCHMARK, None, speed.choice_table),
    "int8 accuracy": ("results/int8_accuracy.json", None, accuracy.change_table),
    "int8 accuracy with VNNI": ("results/int8_accuracy_vnni.json", None, accuracy.change_table),
    "first stage": ("results/first_stage.json", None, first_stage_table),
    "training speed": ("results/training_speed.json", "pieces_per_second", speed.training_table),
}
_BLOCK = regex.compile(r"(?s)(<!-- table: ([^\n]+?) -->\n).*?(<!-- end -->)")


def pages() -> list[Path]:
    return [Path("README.md"), *sorted(Path("docs").glob("*.md"))]


def refresh_pages() -> list[Path]:
    """Returns the pages that changed."""
    changed = []
    for page in pages():
        if (text := filled(read_text(page))) != read_text(page):
            write_text(page, text)
            changed.append(page)
    return changed


def filled(text: str) -> str:
    return _BLOCK.sub(lambda block: f"{block[1]}{_table(block[2])}\n{block[3]}", text)


def _table(name: str) -> str:
    """A grid's table is named by its file, as `scripts/study.py` would be given it."""
    if grid := regex.fullmatch(r"(\S+\.yaml)( --split dev)?", name):
        return Study(Path(grid[1]), test=not grid[2]).run(train=False)
    if name not in _TABLES:
        raise DiscourseError(f"unknown table {name!r}; expected a grid or {', '.join(_TABLES)}")
    file, key, draw = _TABLES[name]
    content = read_json(Path(file))
    return draw(content[key] if key else content)
