"""CoNLL-2015 and 2016 data as a corpus: one split's folder, or a folder of such folders."""

from pathlib import Path

import regex

from hf_discourse.corpora.corpus import Splits
from hf_discourse.errors import DiscourseError
from hf_discourse.formats.conll.folder import GOLD, find_file, read_documents
from hf_discourse.formats.notes import Note

_SPLIT_OF_WORD = {"blind": "test2", "test": "test", "dev": "dev", "train": "train"}
_LANGUAGES = {"en", "zh"}


def conll_folders(path: Path) -> list[Path]:
    """The folder of each split that is there. A gold file stands for its folder."""
    if path.is_file():
        return [path.parent] if path.name in GOLD else []
    if find_file(path, GOLD):
        return [path]
    children = (child for pattern in ("[!.]*", "data/[!.]*") for child in path.glob(pattern))
    return sorted(child for child in children if find_file(child, GOLD))


def read_conll(
    folders: list[Path], notes: list[Note], encoding: str | None, language: str | None = None
) -> Splits:
    """Folders are placed by their names, such as `conll16st-zh-01-08-2016-dev`."""
    chosen: dict[str, Path] = {}
    for folder in folders:
        words = set(regex.findall("[a-z]+", folder.resolve().name.lower()))
        split = next((name for word, name in _SPLIT_OF_WORD.items() if word in words), None)
        if language and words & _LANGUAGES - {language}:
            notes.append(Note(str(folder), "it is in another language"))
        elif not split and len(folders) > 1:
            notes.append(Note(str(folder), "its name has no split, such as train"))
        elif (other := chosen.setdefault(split or "train", folder)) != folder:
            raise DiscourseError(
                f"{folder.parent}: {other.name} and {folder.name} are both the {split} split; "
                "name one of them, or choose a language with pdtb2=PATH or cdtb=PATH"
            )
    return {split: read_documents(folder, notes, encoding) for split, folder in chosen.items()}
