"""Label more of the bank, and measure its agreement. Each command follows `scripts/run python`.

scripts/bank.py sheet runs/tr-news-d tr ntrex --sentences 400  # numbered sentences, in sheet.txt
scripts/bank.py check runs/tr-news-d tr --save-to bank-tr      # once labels1.txt is beside it
scripts/checksums.py "$HF_DISCOURSE_DATA"                      # if it used a new source file
scripts/bank.py agreement                                      # if a twice-read document changed

`bank_notation.py` says how labels are written. `check` refuses words that are not found or not
unique, overlapping arguments, unknown senses, doubled relations and unlinked sentences. It prints
the batch's shares of types and senses beside the gold's, so that drift shows. A sheet holds source
text, so never commit one.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Option, Typer

from bank_passages import GENRES, choose
from bank_sheets import read_batch, unlinked_sentences, write_sheet
from hf_discourse.cli import options
from hf_discourse.core.document import TYPES, Document
from hf_discourse.core.senses import LEVEL1, level1
from hf_discourse.core.spans import WORD
from hf_discourse.corpora.bank.facts import AGREEMENT
from hf_discourse.corpora.bank.origins import CHECKLIST, MAIN_LANGUAGES
from hf_discourse.corpora.bank.reading import documents_of
from hf_discourse.corpora.bank.records import (
    LABELS,
    WRITTEN,
    Record,
    read_records,
    to_document,
    write_records,
)
from hf_discourse.corpora.catalogue import data_folder
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.corpora.sources import source_folder
from hf_discourse.errors import DiscourseError, complain, reported
from hf_discourse.evaluation.document_scorer import score_parses
from hf_discourse.research.markdown import markdown
from hf_discourse.storage.files import check_new_folder, write_json

GOLD_OF_LANGUAGE = {"tr": "ted-mdb-tr", "zh": "chinese-ted", "en": "ted-mdb-en"}
_MAIN_SHARES = {"train": 0.8, "dev": 0.1, "test": 0.1}
_SMALLER_SHARES = {"test": 1.0}
app = Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def start_batch(folder: Path, language: str, source: str, sentences: int, data_dir: Path) -> int:
    """Write a sheet of passages that the bank does not have yet. Returns its sentences' number."""
    if source not in GENRES:
        raise DiscourseError(f"expected a source among {', '.join(GENRES)}")
    check_new_folder(folder)
    shares = _MAIN_SHARES if language[:2] in MAIN_LANGUAGES else _SMALLER_SHARES
    wanted = {split: share * sentences for split, share in shares.items()}
    root = source_folder(data_dir, source)
    if not (passages := choose(source, language, root, wanted, read_records(LABELS, "bank-*/*"))):
        raise DiscourseError(f"{root}: holds no {language} text that is still unlabelled")
    return write_sheet(folder, passages)


def check_batch(folder: Path, language: str, data_dir: Path) -> list[Record]:
    """Print the batch's shares beside the gold's, and refuse it if any line has a problem."""
    texts, problems = read_batch(folder, language)
    problems += (f"{folder}: {gap}" for text in texts for gap in unlinked_sentences(text))
    records = [text.finished() for text in texts]
    own = profile([to_document(r, text.sheet.text) for r, text in zip(records, texts, strict=True)])
    name = GOLD_OF_LANGUAGE.get(language, GOLD_OF_LANGUAGE["en"])
    gold = profile(load_corpus(name, data_dir)["train"])
    print(markdown(["", "Batch", name], ([key, str(own[key]), str(gold[key])] for key in own)))
    for problem in problems:
        complain(problem)
    if problems or not records:
        raise DiscourseError(f"{folder}: has {len(problems)} problems and {len(records)} texts")
    return records


def save_batch(records: Sequence[Record], corpus: str, name: str) -> Path:
    unique = list({record["id"]: record for record in records}.values())
    if corpus == CHECKLIST:
        seen: Counter[str] = Counter()
        for record in unique:
            kind = record["kind"] = record.pop("genre")
            seen[kind] += 1
            record["split"] = "dev" if seen[kind] % 2 else "test"
            record["id"] = record["id"].replace(WRITTEN, CHECKLIST)
    write_records(path := LABELS / corpus / f"{name}.jsonl", unique)
    return path


def profile(documents: Sequence[Document]) -> dict[str, float]:
    """Shares are percentages. A Chinese or Japanese character counts as a word."""
    relations = [relation for document in documents for relation in document.all_relations]
    words = sum(word[0].isalnum() for d in documents for word in WORD.findall(d.text))
    types = Counter(relation.type for relation in relations)
    figures = {"relations": len(relations), "per 100 words": 100 * len(relations) / max(words, 1)}
    figures |= {name: 100 * types[name] / max(len(relations), 1) for name in TYPES}
    for kind in ("Explicit", "Implicit"):
        senses = Counter(level1(r.senses[0]) for r in relations if r.type == kind and r.senses)
        figures |= {f"{kind} {top}": 100 * senses[top] / max(senses.total(), 1) for top in LEVEL1}
    return {name: round(value, 1) for name, value in figures.items()}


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


@app.command()
def sheet(
    folder: Path, language: str, source: str, sentences: int = 400, data_dir: options.DataDir = None
) -> None:
    """Write numbered sentences to label into FOLDER/sheet.txt."""
    print(f"{start_batch(folder, language, source, sentences, data_folder(data_dir))} sentences")


@app.command()
def check(
    folder: Path,
    language: str,
    save_to: Annotated[str | None, Option(help="A corpus, such as bank-tr.")] = None,
    data_dir: options.DataDir = None,
) -> None:
    """Check FOLDER/labels*.txt, and store them as offsets if all is well."""
    records = check_batch(folder, language, data_folder(data_dir))
    if save_to:
        print(f"Wrote {save_batch(records, save_to, folder.resolve().name)}")


@app.command()
def agreement(data_dir: options.DataDir = None) -> None:
    """Score the second readings, and write the figures that the docs and cards show."""
    write_json(AGREEMENT, measure_agreement(data_folder(data_dir)))
    print(f"Wrote {AGREEMENT}")


if __name__ == "__main__":
    with reported():
        app()
