"""Where the open corpora's files come from, and what they must contain."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hf_discourse.corpora.bank.origins import IN_ONE_SCRIPT, UNLABELLED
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
    "pcc": ("PeterBourgonje/pcc2.2", "8fdbe67ead5d33886f913f2416ba3f56ed6069e5"),
    "disrpt": ("disrpt/sharedtask2025", "30efe3716d6ff31ef583ab0103caccffba78286c"),
    "cmrc2018": ("ymcui/cmrc2018", "c0eb1b6ba219847457e6af3180da722bbeb656af"),
    "d2l-tr": ("d2l-ai/d2l-tr", "fff29a8aa5dd6dcab30e45caff912a5b290286f6"),
    "global-asp": ("global-asp/global-asp", "b0193c31edc62935cb8cc69549a1f416cbbab42f"),
    "ntrex": ("MicrosoftTranslator/NTREX", "8561f6a622db9edad1217683e5c83daefd8bb2bf"),
    "onestop": (
        "nishkalavallabhi/OneStopEnglishCorpus",
        "37f8db3945cd2f3cc0caafe45674147b224349be",
    ),
    "opensource-guide": ("github/opensource.guide", "ebc9678e39b55ff5e5c8801d1960904692188e90"),
    "parlamint-tr": ("coltekin/ParlaMint-TR", "7829ed6285e701004ccbbafc4ef3831c60b130f6"),
    "transcripts": ("audreyt/transcript", "1524a5d25dd6a05608062d9f86ae3b57f2be79da"),
    "xquad": ("google-deepmind/xquad", "7d30520c717524000f0d9d2f9c10a069acd9d285"),
}


def source_folder(data_dir: Path, folder: str) -> Path:
    """A repository's copy: in the data folder, or else in a folder `texts` beside it."""
    own, beside = data_dir / folder, data_dir.resolve().parent / "texts" / folder
    return beside if beside.is_dir() and not own.exists() else own


@dataclass(frozen=True)
class SourceFile:
    folder: str
    path: str
    sha256: str

    def under(self, data_dir: Path) -> Path:
        return source_folder(data_dir, self.folder) / self.path


@cache
def source_files(corpus: str) -> list[SourceFile]:
    """None for a corpus that is not open. `scripts/checksums.py` writes the list."""
    listed = read_json(CHECKSUMS).get(UNLABELLED if corpus in IN_ONE_SCRIPT else corpus, {})
    return [
        SourceFile(name.partition("/")[0], name.partition("/")[2], sha256)
        for name, sha256 in listed.items()
    ]
