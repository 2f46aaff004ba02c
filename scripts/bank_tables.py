"""The tables that describe the bank, which `tables.py` fills."""

from collections import Counter
from typing import Any

from hf_discourse.corpora.bank.origins import (
    CREDITS,
    LANGUAGES,
    MAIN_LANGUAGES,
)
from hf_discourse.corpora.bank.records import LABELS, WRITTEN, read_records
from hf_discourse.corpora.sources import REPOSITORIES
from hf_discourse.research.markdown import markdown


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
