"""How far the bank's labels agree with a blind second reading, and its guideline with gold."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hf_discourse.core.document import Document
from hf_discourse.corpora.bank.origins import CREDITS, LANGUAGES, MAIN_LANGUAGES
from hf_discourse.corpora.bank.reading import documents_of
from hf_discourse.corpora.bank.records import LABELS, WRITTEN, read_records, to_document
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.corpora.sources import REPOSITORIES
from hf_discourse.evaluation.document_scorer import score_parses
from hf_discourse.research.markdown import markdown


def measure_agreement(data_dir: Path) -> dict[str, dict[str, Any]]:
    rows = {}
    for code, language in MAIN_LANGUAGES.items():
        second = read_records(LABELS / "second", f"{code}-*")
        first = {record["id"]: record for record in read_records(LABELS / f"bank-{code}")}
        second = [record for record in second if record["id"] in first]
        readings = [first[record["id"]] for record in second], second
        rows[f"{language}, read twice"] = _compare(*(documents_of(r, data_dir) for r in readings))
    for code, language in MAIN_LANGUAGES.items():
        (record,) = read_records(LABELS / "gold", f"{code}-*")
        documents = load_corpus(record["source"], data_dir)[record["split"]]
        gold = next(document for document in documents if document.id == record["id"])
        name = f"{language}, against human gold ({record['id']})"
        rows[name] = _compare([gold], [to_document(record, gold.text)])
    return rows


def _compare(first: Sequence[Document], second: Sequence[Document]) -> dict[str, Any]:
    report = score_parses(first, second)
    whole = report["relations_ignoring_connective"]
    return {
        "relations": whole["gold"],
        "connectives": round(100 * report["connectives"]["f1"], 1),
        "whole": round(100 * whole["f1"], 1),
    }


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
