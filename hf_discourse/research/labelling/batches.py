"""Starting a batch of labelling, and checking and storing a finished one."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from hf_discourse.corpora.bank.origins import CHECKLIST, MAIN_LANGUAGES
from hf_discourse.corpora.bank.records import (
    LABELS,
    WRITTEN,
    Record,
    read_records,
    to_document,
    write_records,
)
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.corpora.sources import source_folder
from hf_discourse.errors import DiscourseError, complain
from hf_discourse.research.labelling.drift import profile
from hf_discourse.research.labelling.selection import GENRES, choose
from hf_discourse.research.labelling.sheets import read_batch, unlinked_sentences, write_sheet
from hf_discourse.research.markdown import markdown
from hf_discourse.storage.files import check_new_folder

GOLD_OF_LANGUAGE = {"tr": "ted-mdb-tr", "zh": "chinese-ted", "en": "ted-mdb-en"}
_MAIN_SHARES = {"train": 0.8, "dev": 0.1, "test": 0.1}
_SMALLER_SHARES = {"test": 1.0}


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
