"""The tables of how accurate the models are, which `tables.py` fills."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from hf_discourse.core.document import TYPES
from hf_discourse.corpora.bank.origins import (
    BANK_ORIGINS,
    CHECKLIST,
    LANGUAGES,
    MAIN_LANGUAGES,
)
from hf_discourse.evaluation.checklist import ALL_KINDS
from hf_discourse.evaluation.figures import HEADLINE, TITLES, headline
from hf_discourse.publishing.cards import percent
from hf_discourse.research.markdown import change, markdown, with_interval
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import BUNDLED_MODELS, DEFAULT_MODEL, METRICS

Report = dict[str, Any]
Scores = dict[str, dict[str, Report]]
"""By split, then by corpus."""

MAIN_CORPORA = {
    "gdtb": "English, GDTB",
    "chinese-ted": "Chinese TED",
    "ted-mdb-tr": "Turkish, TED-MDB",
    "pcc": "German, Potsdam",
}
_GOLD_OF = {code: f"ted-mdb-{code}" for code in ("tr", "pl", "pt", "ru")} | {
    "en": "gdtb",
    "zh": "chinese-ted",
    "de": "pcc",
    "it": "luna",
}
_KINDS = {
    ALL_KINDS: "Everyday connectives and look-alikes",
    "construction": "Constructions, such as *so … that*",
    "implicit": "Two sentences with no connective",
}
_DETAILS = {
    "Whole-relation F1, connective ignored": ("relations_ignoring_connective", "f1"),
    "Arguments, exact": ("arguments_exact", "f1"),
    "Arguments, 70%": ("arguments_partial", "f1"),
    "Explicit level-2 accuracy": ("explicit_sense_level2", "accuracy"),
    "Implicit level-2 accuracy": ("implicit_sense_level2", "accuracy"),
}


def summary_table() -> str:
    def figures(report: Report) -> list[str]:
        by_type = report["relations"]["by_type"]
        found = report["connectives"], by_type["Explicit"], by_type["Implicit"]
        return [percent(each["f1"]) for each in found]

    default, larger = (_scores_of(model)["test"] for model in (DEFAULT_MODEL, "bundled"))
    lines = (
        [title, *map("{} ({})".format, figures(default[name]), figures(larger[name]))]
        for name, title in MAIN_CORPORA.items()
    )
    return markdown(["Corpus", "Connectives", "Explicit relations", "Implicit relations"], lines)


def languages_table(scores: Scores) -> str:
    test = scores["test"]

    def cells(code: str) -> list[str]:
        gold, texts = _GOLD_OF.get(code), test[CHECKLIST]["checklist"][code][ALL_KINDS]
        human = f"{_pair(test[gold])} (`{gold}`)" if gold else ""
        return [human, _pair(test[f"bank-{code}"]), _right_of(texts)]

    by_name = sorted(LANGUAGES.items(), key=lambda item: item[1])
    titles = ["Against human gold", "Against model labels: bank", "Against model labels: checklist"]
    return markdown(["Language", *titles], ([name, *cells(code)] for code, name in by_name))


def models_table() -> str:
    dev = [_scores_of(model)["dev"] for model in BUNDLED_MODELS]
    lines = (
        [
            name + " (model labels)" * (name in BANK_ORIGINS),
            *(_pair(each[name]) for each in dev),
        ]
        for name in ("gdtb", "chinese-ted", *(f"bank-{code}" for code in MAIN_LANGUAGES))
    )
    return markdown(["Dev split", *(f"`{name}`" for name in BUNDLED_MODELS)], lines)


def human_table(scores: Scores) -> str:
    return headline_table(_only(scores, lambda name: name not in BANK_ORIGINS))


def checklist_table(scores: Scores) -> str:
    found = scores["test"][CHECKLIST]["checklist"]
    lines = (
        [
            title,
            *(_right_of(found[code][kind]) for code in MAIN_LANGUAGES),
        ]
        for kind, title in _KINDS.items()
    )
    return markdown(["Texts that are right", *MAIN_LANGUAGES.values()], lines)


def trust_table(scores: Scores) -> str:
    def cells(report: Report) -> list[str]:
        implicit = report["implicit_sense"]
        counts = [row["gold"] for row in implicit["classes"].values()]
        error = f"{report['calibration']['error']:.3f}"
        return [error, percent(implicit["accuracy"]), percent(max(counts) / sum(counts))]

    titles = ["Calibration error", "Implicit sense accuracy", "Always the commonest sense"]
    only = [*MAIN_CORPORA, *(f"bank-{code}" for code in MAIN_LANGUAGES)]
    return _by_corpus(scores, titles, cells, only)


def _scores_of(model: str) -> Scores:
    return read_json(BUNDLED_MODELS[model] / METRICS)["scores"]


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


def _pair(report: Report) -> str:
    """Connective F1 / whole-relation F1. A corpus that marks only some relations has the first."""
    return " / ".join(filter(None, _headline(report)[:2]))


def _right_of(texts: dict[str, int]) -> str:
    return f"{texts['with_senses']} of {texts['sentences']}"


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
