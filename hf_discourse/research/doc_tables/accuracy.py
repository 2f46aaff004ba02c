"""Tables of one model's scores."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from hf_discourse.core.document import TYPES
from hf_discourse.corpora.bank.origins import BANK_ORIGINS, CHECKLIST, MAIN_LANGUAGES
from hf_discourse.evaluation.checklist import ALL_KINDS
from hf_discourse.evaluation.figures import HEADLINE, TITLES, headline
from hf_discourse.publishing.cards import percent
from hf_discourse.research.markdown import change, markdown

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
