"""Remake every table of figures in the README and `docs/` from the result files.

scripts/run python scripts/tables.py
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import chdir
from pathlib import Path
from statistics import median
from typing import Any

import regex
import typer

import count_tables
from hf_discourse.app.models import COSTS
from hf_discourse.core.document import TYPES
from hf_discourse.corpora.bank.origins import (
    BANK_ORIGINS,
    CHECKLIST,
    CREDITS,
    LANGUAGES,
    MAIN_LANGUAGES,
)
from hf_discourse.corpora.bank.records import LABELS, WRITTEN, read_records
from hf_discourse.corpora.sources import REPOSITORIES
from hf_discourse.errors import DiscourseError, reported
from hf_discourse.evaluation.checklist import ALL_KINDS
from hf_discourse.evaluation.figures import HEADLINE, TITLES, headline
from hf_discourse.publishing.cards import percent
from hf_discourse.research.markdown import change, markdown, with_interval
from hf_discourse.research.studies.driver import Study
from hf_discourse.storage.files import read_json, read_text, write_json, write_text
from hf_discourse.storage.model_files import BUNDLED_MODELS, METRICS
from hf_discourse.storage.model_settings import read_settings

Report = dict[str, Any]
Scores = dict[str, dict[str, Report]]
"""By split, then by corpus."""

MAIN_CORPORA = {
    "gdtb": "English, GDTB",
    "chinese-ted": "Chinese TED",
    "ted-mdb-tr": "Turkish, TED-MDB",
}
_DETAILS = {
    "Whole-relation F1, connective ignored": ("relations_ignoring_connective", "f1"),
    "Arguments, exact": ("arguments_exact", "f1"),
    "Arguments, 70%": ("arguments_partial", "f1"),
    "Explicit level-2 accuracy": ("explicit_sense_level2", "accuracy"),
    "Implicit level-2 accuracy": ("implicit_sense_level2", "accuracy"),
}
_SYSTEMS = {
    "stock": "Stock pipeline",
    "torch": "`bundled`, with `--backend torch`",
    "default": "`bundled`",
    "default_encoder": "Its encoder alone",
    "small": "`bundled-small`",
    "small_encoder": "Its encoder alone",
}
_MODELS = {"default": "bundled", "small": "bundled-small"}
_GROWTH = {"documents": "Ten times the documents", "length": "One document ten times as long"}
_METRICS = "hf_discourse/bundled/metrics.json"
_AGREEMENT = "hf_discourse/corpora/bank/labels/agreement.json"
_BENCHMARK = "results/benchmark.json"
_FALSE_FINDINGS, _COVERAGE = "results/false_findings.json", "results/corrected_coverage.json"
_APP_BENCHMARK = "results/app_benchmark.json"
_BLOCK = regex.compile(r"(?s)(<!-- table: ([^\n]+?) -->\n).*?(<!-- end -->)")


def summary_table(scores: Scores) -> str:
    lines = ([title, *_headline(scores["test"][name])] for name, title in MAIN_CORPORA.items())
    return markdown(["Corpus", *TITLES.values()], lines)


def human_table(scores: Scores) -> str:
    return headline_table(_only(scores, lambda name: name not in BANK_ORIGINS))


def bank_table(scores: Scores) -> str:
    return headline_table(_only(scores, lambda name: name in BANK_ORIGINS and name != CHECKLIST))


def bank_summary_table(scores: Scores) -> str:
    test = scores["test"]
    lines = (
        [
            language,
            *_headline(test[f"bank-{code}"])[:2],
            percent(test[CHECKLIST]["checklist"][code][ALL_KINDS]["share"]),
        ]
        for code, language in MAIN_LANGUAGES.items()
    )
    titles = ["Connective F1", "Whole-relation F1", "Short texts with every connective right"]
    return markdown(["Language", *titles], lines)


def checklist_table(scores: Scores) -> str:
    found = scores["test"][CHECKLIST]["checklist"]

    def cell(row: dict[str, Any] | None) -> str:
        return f"{row['right']} of {row['sentences']}" if row else ""

    kinds = sorted({kind for each in found.values() for kind in each})
    lines = ([kind, *(cell(found[code].get(kind)) for code in MAIN_LANGUAGES)] for kind in kinds)
    return markdown(["Kind", *MAIN_LANGUAGES.values()], lines)


def trust_table(scores: Scores) -> str:
    def cells(report: Report) -> list[str]:
        implicit = report["implicit_sense"]
        counts = [row["gold"] for row in implicit["classes"].values()]
        error = f"{report['calibration']['error']:.3f}"
        return [error, percent(implicit["accuracy"]), percent(max(counts) / sum(counts))]

    titles = ["Calibration error", "Implicit sense accuracy", "Always the commonest sense"]
    only = [*MAIN_CORPORA, *(f"bank-{code}" for code in MAIN_LANGUAGES)]
    return _by_corpus(scores, titles, cells, only)


def _only(scores: Scores, is_kept: Callable[[str], bool]) -> Scores:
    return {
        split: {name: report for name, report in reports.items() if is_kept(name)}
        for split, reports in scores.items()
    }


def headline_table(scores: Scores) -> str:
    def cells(report: Report) -> list[str]:
        return [str(report.get("relations", {}).get("gold", "")), *_headline(report)]

    return _by_corpus(scores, ["Relations", *TITLES.values()], cells)


def details_table(scores: Scores) -> str:
    def cells(report: Report) -> list[str]:
        shares = (percent(report[part][measure]) for part, measure in _DETAILS.values())
        return [*shares, str(report["coverage"]["in_no_window"])]

    return _by_corpus(scores, [*_DETAILS, "In no window"], cells, [*MAIN_CORPORA, "ted-mdb-en"])


def by_type_table(scores: Scores) -> str:
    def cells(report: Report) -> Iterable[str]:
        return (percent(report["relations"]["by_type"].get(kind, {}).get("f1")) for kind in TYPES)

    return _by_corpus(scores, TYPES, cells, MAIN_CORPORA)


def fourteen_way_table(scores: Scores) -> str:
    def cells(report: Report) -> list[str]:
        if not (way := report.get("implicit_14way")):
            return ["not scored"] * 4
        shares = percent(way["accuracy"]), percent(way["macro_f1"])
        return [str(way["count"]), str(len(way["senses"])), *shares]

    titles = ["Implicit relations", "Senses that occur", "Accuracy", "Macro-F1"]
    return _by_corpus(scores, titles, cells, ["gdtb"])


def stock_pipeline_table(corpora: dict[str, Any]) -> str:
    lines = (
        [name, percent(stock), change(100 * (stock - each["crf"]["f1"]), 1)]
        for name, each in corpora.items()
        for stock in [each["stock"]["f1"]]
    )
    return markdown(["Corpus", "Stock pipeline", "Against `parse --only connectives`"], lines)


def change_table(corpora: dict[str, Any]) -> str:
    lines = (
        [name, *(change(100 * (each["after"][key] - each["before"][key]), 1) for key in TITLES)]
        for name, each in corpora.items()
    )
    return markdown(["Change on dev", *TITLES.values()], lines)


def rules_table(rules: dict[str, dict[str, Any]]) -> str:
    """What each rule adds to connective F1 and to whole-relation F1."""
    whole = rules["all"]

    def gain(corpus: str, without: dict[str, float]) -> str:
        return " / ".join(change(100 * (whole[corpus][k] - f1), 1) for k, f1 in without.items())

    lines = (
        [rule, *(gain(*each) for each in corpora.items())]
        for rule, corpora in rules.items()
        if rule != "all"
    )
    return markdown(["Rule", *whole], lines)


def lexicon_groups_table(groups: dict[str, list[dict[str, Any]]]) -> str:
    lines = (
        [
            name,
            *(f"{group['Pooled F1']:.1f} ({group['Gold']:.0f})" for group in (listed, unlisted)),
            f"{every['Pooled F1']:.1f}",
            f"{every['r with share']:.2f}",
            f"{every['Seen in training']:.0f} of {every['Connectives']:.0f}",
        ]
        for name, (listed, unlisted, every) in groups.items()
    )
    titles = ["F1 in the lexicon (gold spans)", "Outside it", "All"]
    titles += ["*r* of F1 with the share of other uses", "Its *n*: connectives seen in training"]
    return markdown(["Corpus", *titles], lines)


def _headline(report: Report) -> list[str]:
    return [percent(headline(report).get(figure)) for figure in HEADLINE]


def _by_corpus(
    scores: Scores,
    titles: Sequence[str],
    cells: Callable[[Report], Iterable[str]],
    only: Collection[str] | None = None,
) -> str:
    lines = (
        [name, split, *cells(report)]
        for split in ("test", "dev")
        for name, report in scores.get(split, {}).items()
        if only is None or name in only
    )
    return markdown(["Corpus", "Split", *titles], lines)


def parsing_table(benchmark: dict[str, Any]) -> str:
    lines = []
    for name, title in _SYSTEMS.items():
        if name not in benchmark["speed"]:
            continue
        speed, start = benchmark["speed"][name], benchmark["new_process"].get(name)
        costs = (f"{start[k]:.1f}" if start else "" for k in ("seconds_to_first_result", "peak_gb"))
        rates = f"{speed['words_per_second']:,.0f}", f"{speed['times_stock']:.1f}"
        lines.append([title, *rates, *costs])
    titles = ["Times the stock pipeline", "Seconds to the first result", "Peak memory, GB"]
    return markdown(["", "Words a second", *titles], lines)


def scaling_table(scaling: dict[str, Any]) -> str:
    lines = (
        [
            _GROWTH[name],
            f"{case['times_the_time']:.1f}",
            "{:.2f} to {:.2f}".format(*case["peak_gb"]),
        ]
        for name, case in scaling.items()
    )
    return markdown(["`bundled`", "Times the time", "Peak memory, GB"], lines)


def choice_table(benchmark: dict[str, Any]) -> str:
    dev = [read_json(BUNDLED_MODELS[name] / METRICS)["scores"]["dev"] for name in _MODELS.values()]

    def pair(report: dict[str, Any]) -> str:
        return " / ".join(percent(headline(report)[key]) for key in ("connectives", "relations"))

    lines = [[corpus, *(pair(each[corpus]) for each in dev)] for corpus in ("gdtb", "chinese-ted")]
    lines += [
        ["Words a second", *(f"{benchmark['speed'][m]['words_per_second']:,.0f}" for m in _MODELS)],
        ["Peak memory, GB", *(f"{benchmark['new_process'][m]['peak_gb']:.1f}" for m in _MODELS)],
        ["Download, GB", *(f"{benchmark['download_gb'][m]:.1f}" for m in _MODELS)],
    ]
    return markdown(["", *(f"`{name}`" for name in _MODELS.values())], lines)


def model_costs(benchmark: dict[str, Any]) -> dict[str, Any]:
    """What the app tells of a model. Its encoder decides that, whatever it was trained on."""
    return {
        read_settings(BUNDLED_MODELS[name], name).base_model: {
            "download_gb": round(benchmark["download_gb"][system], 2),
            "words_per_second": round(benchmark["speed"][system]["words_per_second"]),
        }
        for system, name in _MODELS.items()
    }


def api_speed_table(speed: dict[str, Any]) -> str:
    def share(row: dict[str, Any], by: str) -> str:
        shares = [times["parse"][by] / times["api"][by] for times in row["seconds_by_round"]]
        return f"{median(shares):.0%} ({min(shares):.0%} to {max(shares):.0%})"

    lines = (
        [
            f"{name}, {row['words'] / row['requests']:.0f} words",
            f"{row['same_records']} of {row['requests']}",
            *(share(row, by) for by in ("clock", "processor")),
        ]
        for name, row in speed.items()
    )
    titles = ["A request holds", "Same records", "Speed by the clock", "By processor time"]
    return markdown(titles, lines)


def overload_table(waves: list[dict[str, Any]]) -> str:
    lines = (
        map(str, (number, *(wave["statuses"].get(s, 0) for s in ("200", "503")), wave["peak_mb"]))
        for number, wave in enumerate(waves, start=1)
    )
    return markdown(["Wave", "Answered", "Refused with 503", "Peak memory, MB"], map(list, lines))


def large_study_table(study: dict[str, Any]) -> str:
    size = ", ".join(f"{study[noun]:,} {noun}" for noun in ("documents", "words", "relations"))
    lines = (
        [name, *(f"{t:.2f}" for t in both.values())] for name, both in study["seconds"].items()
    )
    return markdown([size, "Seconds by the clock", "Processor seconds"], lines)


def disrpt_table(files: dict[str, Any]) -> str:
    lines = []
    for name, result in files.items():
        measure = "accuracy" if name.endswith(".rels") else "f1"
        title = "Accuracy" if measure == "accuracy" else "F1" + " with AltLex" * result["altlex"]
        counts = (f"{result['model'][key]:,}" for key in ("gold", "masked_documents"))
        scores = (with_interval([result[side]], measure) for side in ("baseline", "model"))
        lines.append([f"`{name}`", title, *counts, *scores])
    return markdown(
        ["File", "Figure", "Test items", "Masked documents", "Baseline", "Model"], lines
    )


def context_table(corpora: dict[str, Any]) -> str:
    lines = (
        [
            *(name, kind, str(row["relations"]), percent(row["label"]), percent(row["relabel"])),
            change(100 * (row["label"] - row["relabel"]), 1),
        ]
        for name, kinds in corpora.items()
        for kind, row in kinds.items()
    )
    return markdown(["Corpus", "Relations", "Count", "`label`", "`relabel`", "Gap"], lines)


def pdf_table(files: list[dict[str, Any]]) -> str:
    def cell(program: str, language: str) -> str:
        own = [file for file in files if file["file"].startswith(f"{program}-{language}-")]
        return "{} of {}".format(*(sum(f[key] for f in own) for key in ("whole", "paragraphs")))

    lines = (
        [program, *(cell(program.lower(), code) for code in MAIN_LANGUAGES)]
        for program in ("Chromium", "LibreOffice", "pdfLaTeX")
    )
    return markdown(["Paragraphs that are whole", *MAIN_LANGUAGES.values()], lines)


def pdf_time_table(seconds: dict[str, float]) -> str:
    lines = ([pages, f"{time:.1f}"] for pages, time in seconds.items())
    return markdown(["Pages of two columns", "Seconds on one core"], lines)


def agreement_table(rows: dict[str, dict[str, Any]]) -> str:
    lines = ([name, *map(str, row.values())] for name, row in rows.items())
    return markdown(["Reading", "Relations", "Connective F1", "Whole-relation F1"], lines)


def _counts(code: str, key: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for record in read_records(LABELS / f"bank-{code}"):
        counts[record[key]] += len(record["relations"])
    return counts


def splits_table() -> str:
    lines = (
        [f"`bank-{code}`", language, *(f"{n:,}" if n else "" for n in numbers)]
        for code, language in LANGUAGES.items()
        for counts in [_counts(code, "split")]
        for numbers in [(counts.total(), counts["train"], counts["dev"], counts["test"])]
    )
    return markdown(["Corpus", "Language", "Relations", "Train", "Dev", "Test"], lines)


def sources_table() -> str:
    columns = [_counts(code, "source") for code in MAIN_LANGUAGES]
    others = (_counts(code, "source") for code in LANGUAGES.keys() - MAIN_LANGUAGES.keys())
    columns.append(sum(others, Counter()))
    described = {
        source: [f"[{title}](https://github.com/{REPOSITORIES[source][0]})", credit, license]
        for source, (title, credit, license) in CREDITS.items()
    } | {WRITTEN: ["Written for the bank", "a language model", "Apache-2.0"]}
    lines = (
        [*cells, *(f"{column[source]:,}" if column[source] else "" for column in columns)]
        for source, cells in described.items()
    )
    return markdown(["Text", "Credit", "Licence", *MAIN_LANGUAGES.values(), "Others"], lines)


# A table's file, the key within it if there is one, and what draws it.
_TABLES: dict[str, tuple[str, str | None, Callable[[Any], str]]] = {
    "summary": (_METRICS, "scores", summary_table),
    "headline": (_METRICS, "scores", human_table),
    "bank summary": (_METRICS, "scores", bank_summary_table),
    "bank scores": (_METRICS, "scores", bank_table),
    "checklist": (_METRICS, "scores", checklist_table),
    "trust": (_METRICS, "scores", trust_table),
    "details": (_METRICS, "scores", details_table),
    "by type": (_METRICS, "scores", by_type_table),
    "stock pipeline": ("results/stock_pipeline.json", "corpora", stock_pipeline_table),
    "fourteen-way": (_METRICS, "scores", fourteen_way_table),
    "given arguments": ("results/given_arguments.json", "corpora", context_table),
    "disrpt": ("results/disrpt.json", "files", disrpt_table),
    "lexicon groups": ("results/error_reports.json", "groups", lexicon_groups_table),
    "bank agreement": (_AGREEMENT, None, agreement_table),
    "bank splits": (_AGREEMENT, None, lambda _: splits_table()),
    "bank sources": (_AGREEMENT, None, lambda _: sources_table()),
    "forgetting": ("results/finetuning.json", "forgetting", change_table),
    "pdf reading": ("results/pdf_reading.json", "files", pdf_table),
    "pdf time": ("results/pdf_reading.json", "seconds_by_pages", pdf_time_table),
    "false findings": (_FALSE_FINDINGS, "null", count_tables.false_findings),
    "doubled rates": (_FALSE_FINDINGS, "doubled", count_tables.doubled),
    "corrected coverage": (_COVERAGE, "corpora", count_tables.coverage),
    "corrected tests": (_COVERAGE, "corpora", count_tables.corrected_tests),
    "cohesion indices": ("results/cohesion_indices.json", None, count_tables.cohesion),
    "count speed": ("results/count_speed.json", "runs", count_tables.speed),
    "parsing speed": (_BENCHMARK, None, parsing_table),
    "parsing speed with VNNI": ("results/benchmark_vnni.json", None, parsing_table),
    "scaling": (_BENCHMARK, "scaling", scaling_table),
    "api speed": (_APP_BENCHMARK, "speed", api_speed_table),
    "api overload": (_APP_BENCHMARK, "overload", overload_table),
    "large study": (_APP_BENCHMARK, "study", large_study_table),
    "choice of model": (_BENCHMARK, None, choice_table),
    "int8 accuracy": ("results/int8_accuracy.json", None, change_table),
    "int8 accuracy with VNNI": ("results/int8_accuracy_vnni.json", None, change_table),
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
        write_json(COSTS, model_costs(read_json(Path(_BENCHMARK))))
        for page in refresh_pages():
            print(f"Updated {page}")


if __name__ == "__main__":
    typer.run(main)
