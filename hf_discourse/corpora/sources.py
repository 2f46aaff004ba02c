"""Where the open corpora's files come from, and what they must contain."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hf_discourse.storage.files import read_json

CHECKSUMS = Path(__file__).with_name("checksums.json")
REPOSITORIES = {
    "gum": ("amir-zeldes/gum", "72ce5ac14978a324c2fd18d49484e65292cbe316"),
    "ted-mdb": (
        "MurathanKurfali/Ted-MDB-Annotations",
        "b2300f41c6a6eaa7d679a7e331a9e749ca7de9d7",
    ),
    "chinese-ted": (
        "tjunlp-lab/Shallow-Discourse-Annotation-for-Chinese-TED-Talks",
        "66e48abbf4ef3b097a9d610f54bdcd6df3bcd352",
    ),
}


@dataclass(frozen=True)
class SourceFile:
    folder: str
    path: str
    sha256: str

    def under(self, data_dir: Path) -> Path:
        return data_dir / self.folder / self.path


@cache
def source_files(corpus: str) -> list[SourceFile]:
    """None for a corpus that is not open. `scripts/checksums.py` writes the list."""
    listed = read_json(CHECKSUMS).get(corpus, {})
    return [
        SourceFile(name.partition("/")[0], name.partition("/")[2], sha256)
        for name, sha256 in listed.items()
    ]
