"""TED-MDB and Chinese TED. Talks are translations of each other, so they split by talk."""

from pathlib import Path

from hf_discourse.corpora.corpus import Splits
from hf_discourse.corpora.pairs import read_pair
from hf_discourse.formats.notes import Note

TEST_TALKS = (1976, 1978, 2009, 2150)
TED_MDB_LANGUAGES = {
    "en": "English",
    "tr": "Turkish",
    "de": "German",
    "pl": "Polish",
    "pt": "Portuguese",
    "ru": "Russian",
}
_TED_MDB_TALKS = {"train": (1927, 1971), "test": TEST_TALKS}
_CHINESE_TALKS = {
    "train": (3, 5, 6, 7, 769, 824, 1756, 1971),
    "dev": (1, 10, 837),
    "test": (9, 12, 1978, 2009, 2150),
}
_CHINESE_FOLDER = (
    "Dataset for Shallow Discourse Annotation for Chinese TED Talks Accepted by LREC2020"
)


def read_ted_mdb(language: str, root: Path, notes: list[Note], encoding: str) -> Splits:
    folder = root / TED_MDB_LANGUAGES[language]
    splits: Splits = {split: [] for split in _TED_MDB_TALKS}
    for split, talks in _TED_MDB_TALKS.items():
        for talk in talks:
            id = f"talk_{talk}_{language}"
            stem = f"{id}_tok" if language == "pt" else id
            # Talk 2150 is annotated in two files; only Turkish has them merged already.
            parts = ("_inter", "_intra") if talk == 2150 and language != "tr" else ("",)
            annotations = [folder / "ann" / "01" / f"{stem}{part}.txt" for part in parts]
            raw = folder / "raw" / "01" / annotations[0].name
            splits[split] += read_pair(id, raw, annotations, notes, encoding)
    return splits


def read_chinese_ted(root: Path, notes: list[Note], encoding: str) -> Splits:
    splits: Splits = {split: [] for split in _CHINESE_TALKS}
    for split, talks in _CHINESE_TALKS.items():
        for talk in talks:
            raw, annotations = (
                root / _CHINESE_FOLDER / part / "tokens" / f"{talk}.txt"
                for part in ("Raw16", "Ann16")
            )
            splits[split] += read_pair(f"talk_{talk}_zh", raw, [annotations], notes, encoding)
    return splits
