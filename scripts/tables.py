"""Remake every table of figures in the README and `docs/` from the result files.

scripts/run python scripts/tables.py
"""

from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any

import regex
import typer

import accuracy_tables
import bank_tables
import count_tables
import speed_tables
from hf_discourse.app.models import COSTS
from hf_discourse.corpora.bank.origins import (
    MAIN_LANGUAGES,
)
from hf_discourse.errors import DiscourseError, reported
from hf_discourse.research.markdown import markdown
from hf_discourse.research.studies.driver import Study
from hf_discourse.storage.files import read_json, read_text, write_json, write_text

_METRICS = "hf_discourse/bundled_small/metrics.json"
_AGREEMENT = "hf_discourse/corpora/bank/labels/agreement.json"
_BENCHMARK = "results/benchmark.json"
_FALSE_FINDINGS, _COVERAGE = "results/false_findings.json", "results/corrected_coverage.json"
_APP_BENCHMARK = "results/app_benchmark.json"
_BLOCK = regex.compile(r"(?s)(<!-- table: ([^\n]+?) -->\n).*?(<!-- end -->)")


def pdf_table(files: list[dict[str, Any]]) -> str:
    def cell(program: str, language: str) -> str:
        own = [file for file in files if file["file"].startswith(f"{program}-{language}-")]
        return "{} of {}".format(*(sum(f[key] for f in own) for key in ("whole", "paragraphs")))

    lines = (
        [program, *(cell(program.lower(), code) for code in MAIN_LANGUAGES)]
        for program in ("Chromium", "LibreOffice", "pdfLaTeX")
    )
    return markdown(["Paragraphs that are whole", *MAIN_LANGUAGES.values()], lines)


# A table's file, the key within it if there is one, and what draws it.
_TABLES: dict[str, tuple[str, str | None, Callable[[Any], str]]] = {
    "summary": (_METRICS, None, lambda _: accuracy_tables.summary_table()),
    "headline": (_METRICS, "scores", accuracy_tables.human_table),
    "languages": (_METRICS, "scores", accuracy_tables.languages_table),
    "models": (_METRICS, None, lambda _: accuracy_tables.models_table()),
    "checklist": (_METRICS, "scores", accuracy_tables.checklist_table),
    "trust": (_METRICS, "scores", accuracy_tables.trust_table),
    "details": (_METRICS, "scores", accuracy_tables.details_table),
    "by type": (_METRICS, "scores", accuracy_tables.by_type_table),
    "stock pipeline": (
        "results/stock_pipeline.json",
        "corpora",
        accuracy_tables.stock_pipeline_table,
    ),
    "fourteen-way": (_METRICS, "scores", accuracy_tables.fourteen_way_table),
    "given arguments": ("results/given_arguments.json", "corpora", accuracy_tables.context_table),
    "disrpt": ("results/disrpt.json", "files", accuracy_tables.disrpt_table),
    "rules": ("results/rules.json", "rules", accuracy_tables.rules_table),
    "bank agreement": (_AGREEMENT, None, bank_tables.agreement_table),
    "bank splits": (_AGREEMENT, None, lambda _: bank_tables.splits_table()),
    "bank sources": (_AGREEMENT, None, lambda _: bank_tables.sources_table()),
    "pdf reading": ("results/pdf_reading.json", "files", pdf_table),
    "pdf time": ("results/pdf_reading.json", "seconds_by_pages", speed_tables.pdf_time_table),
    "false findings": (_FALSE_FINDINGS, "null", count_tables.false_findings),
    "doubled rates": (_FALSE_FINDINGS, "doubled", count_tables.doubled),
    "corrected coverage": (_COVERAGE, "corpora", count_tables.coverage),
    "corrected tests": (_COVERAGE, "corpora", count_tables.corrected_tests),
    "cohesion indices": ("results/cohesion_indices.json", None, count_tables.cohesion),
    "count speed": ("results/count_speed.json", "runs", count_tables.speed),
    "parsing speed": (_BENCHMARK, None, speed_tables.parsing_table),
    "small model": (_BENCHMARK, None, speed_tables.small_model_table),
    "scaling": (_BENCHMARK, "scaling", speed_tables.scaling_table),
    "api speed": (_APP_BENCHMARK, "speed", speed_tables.api_speed_table),
    "api overload": (_APP_BENCHMARK, "overload", speed_tables.overload_table),
    "large study": (_APP_BENCHMARK, "study", speed_tables.large_study_table),
    "forgetting": ("results/finetuning.json", "forgetting", accuracy_tables.change_table),
    "int8 accuracy": ("results/int8_accuracy.json", None, accuracy_tables.change_table),
}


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


def main() -> None:
    with reported(), chdir(Path(__file__).parent.parent):
        write_json(COSTS, speed_tables.model_costs(read_json(Path(_BENCHMARK))))
        for page in refresh_pages():
            print(f"Updated {page}")


if __name__ == "__main__":
    typer.run(main)
