"""The corpora that have a name."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hf_discourse.corpora import folders, ted
from hf_discourse.corpora.bank.origins import (
    BANK_ORIGINS,
    ONE_SCRIPT_ORIGINS,
    UNLABELLED,
    UNLABELLED_ORIGIN,
)
from hf_discourse.corpora.bank.reading import read_bank, read_in_one_script, read_unlabelled
from hf_discourse.corpora.corpus import Origin, Splits
from hf_discourse.corpora.gdtb import read_gdtb, read_open_genres
from hf_discourse.corpora.pairs import SplitRule
from hf_discourse.corpora.potsdam import read_potsdam
from hf_discourse.corpora.sample import read_sample
from hf_discourse.errors import DiscourseError
from hf_discourse.formats import disrpt
from hf_discourse.formats.notes import Note

RESTRICTED = "restricted"
TED_LICENSE = "cc-by-nc-nd-4.0"


@dataclass(frozen=True)
class Entry:
    origin: Origin
    folders: tuple[str, ...]
    """Where to look, under the data folder. The first is where a download goes. With none, the
    reader is given the data folder itself."""
    read: Callable[[Path, list[Note], str], Splits]
    native_encoding: str = "utf-8"
    is_tokenised: bool = True
    """Whether its spacing and span edges may need to be normalised."""


def data_folder(given: Path | str | None = None) -> Path:
    from huggingface_hub.constants import HF_HOME

    chosen = given or os.environ.get("HF_DISCOURSE_DATA") or Path(HF_HOME) / "hf-discourse"
    return Path(chosen).expanduser()


def _licensed(
    origin: Origin,
    name: str,
    disrpt_name: str,
    split_of: SplitRule,
    encoding: str = "utf-8",
) -> Entry:
    places = (name, disrpt_name, f"data/{disrpt_name}", f"disrpt/data/{disrpt_name}")
    return Entry(origin, places, partial(folders.read_path, split_of=split_of), encoding)


def _read_luna(root: Path, notes: list[Note], encoding: str) -> Splits:
    files = {s: root / f"data/ita.pdtb.luna/ita.pdtb.luna_{s}.conllu" for s in _LUNA_SPLITS}
    return {split: disrpt.read_documents(file, notes, encoding) for split, file in files.items()}


_LUNA_SPLITS = ("train", "dev", "test")
_TED_TERMS = (
    "The annotations are CC BY 4.0. The transcripts are TED's, whose terms (CC BY-NC-ND 4.0) "
    "allow neither commercial use nor derivatives."
)
_PDTB = Origin("Penn Discourse Treebank 3.0", "en", RESTRICTED, "Linguistic Data Consortium")
_PDTB2 = Origin(
    "Penn Discourse Treebank 2.0",
    "en",
    RESTRICTED,
    "Linguistic Data Consortium",
    convention="pdtb2",
)
_TDB = Origin("Turkish Discourse Bank", "tr", RESTRICTED, "Middle East Technical University")
_CDTB = Origin("Chinese Discourse Treebank", "zh", RESTRICTED, "Linguistic Data Consortium")

CATALOGUE = {
    "gdtb": Entry(
        Origin(
            "GUM Discourse Treebank",
            "en",
            "cc-by-nc-sa-4.0",
            "Liu et al., EMNLP 2024",
            "https://github.com/amir-zeldes/gum",
            "Annotations are CC BY 4.0. Texts are licensed by genre, some as non-commercial and "
            "share-alike; the repository's LICENSE.txt lists them and names the annotators.",
            convention="gdtb",
        ),
        ("gum",),
        read_gdtb,
    ),
    "gdtb-open": Entry(
        Origin(
            "GUM Discourse Treebank, the genres that allow commercial use",
            "en",
            "cc-by-sa-4.0",
            "Liu et al., EMNLP 2024",
            "https://github.com/amir-zeldes/gum",
            "Annotations are CC BY 4.0. Academic and court texts are CC BY 4.0, news and "
            "interviews CC BY 2.5, and biographies and travel guides CC BY-SA 3.0; the "
            "repository's LICENSE.txt names their sources and the annotators.",
            convention="gdtb",
        ),
        ("gum",),
        read_open_genres,
    ),
    "pcc": Entry(
        Origin(
            "Potsdam Commentary Corpus 2.2",
            "de",
            "cc-by-nc-sa-4.0",
            "Bourgonje and Stede, LREC 2020",
            "https://github.com/PeterBourgonje/pcc2.2",
            convention="pcc",
        ),
        ("pcc",),
        read_potsdam,
    ),
    "luna": Entry(
        Origin(
            "LUNA Corpus Discourse Data Set",
            "it",
            "cc-by-nc-sa-4.0",
            "Tonelli et al., LREC 2010; Riccardi et al., ICASSP 2016; in DISRPT's conversion",
            "https://github.com/disrpt/sharedtask2025",
            convention="luna",
        ),
        ("disrpt",),
        _read_luna,
    ),
    "chinese-ted": Entry(
        Origin(
            "Chinese TED discourse corpus",
            "zh",
            TED_LICENSE,
            "Long et al., LREC 2020",
            "https://github.com/tjunlp-lab/Shallow-Discourse-Annotation-for-Chinese-TED-Talks",
            _TED_TERMS,
            convention="chinese-ted",
        ),
        ("chinese-ted",),
        ted.read_chinese_ted,
    ),
    **{
        f"ted-mdb-{code}": Entry(
            Origin(
                f"TED Multilingual Discourse Bank, {language}",
                code,
                TED_LICENSE,
                "Zeyrek et al., LRE 2020",
                "https://github.com/MurathanKurfali/Ted-MDB-Annotations",
                f"{_TED_TERMS} The train split, talks 1927 and 1971, is DISRPT's dev split, so a "
                "model trained on it is not a result under DISRPT's rules.",
                convention="ted-mdb",
            ),
            ("ted-mdb",),
            partial(ted.read_ted_mdb, code),
        )
        for code, language in ted.TED_MDB_LANGUAGES.items()
    },
    "pdtb": _licensed(_PDTB, "pdtb", "eng.pdtb.pdtb", folders.by_section("pdtb"), "latin-1"),
    "pdtb-ji": Entry(
        _PDTB,
        ("pdtb",),
        partial(folders.read_path, split_of=folders.by_section("pdtb-ji")),
        "latin-1",
    ),
    **{
        name: Entry(
            _PDTB2,
            ("pdtb2",),
            partial(folders.read_path, split_of=folders.by_section(scheme)),
            "latin-1",
        )
        for name, scheme in (("pdtb2", "pdtb"), ("pdtb2-ji", "pdtb-ji"))
    },
    "tdb": _licensed(_TDB, "tdb", "tur.pdtb.tdb", folders.by_name_hash),
    "cdtb": _licensed(_CDTB, "cdtb", "zho.pdtb.cdtb", folders.by_name_hash),
    "sample": Entry(
        Origin(
            "hf-discourse sample",
            "multilingual",
            "apache-2.0",
            "the hf-discourse project",
            remark="Written and labelled by a language model.",
            model_labelled=True,
        ),
        (),
        read_sample,
    ),
    **{
        name: Entry(origin, (), partial(read_bank, name), is_tokenised=False)
        for name, origin in BANK_ORIGINS.items()
    },
    UNLABELLED: Entry(UNLABELLED_ORIGIN, (), read_unlabelled, is_tokenised=False),
    **{
        name: Entry(origin, (), partial(read_in_one_script, name), is_tokenised=False)
        for name, origin in ONE_SCRIPT_ORIGINS.items()
    },
}
GOLD_CORPORA = tuple(name for name, entry in CATALOGUE.items() if entry.origin.url)
# What the `data` commands take when no corpus is named. `gdtb-open` is a part of `gdtb`.
OPEN_CORPORA = tuple(name for name in GOLD_CORPORA if name != "gdtb-open")
DOWNLOADABLE = (*GOLD_CORPORA, *BANK_ORIGINS, UNLABELLED, *ONE_SCRIPT_ORIGINS)


def open_corpora(names: list[str] | None) -> list[str]:
    """The given names, which must be of open corpora, or else those of human gold."""
    for name in names or ():
        if name in CATALOGUE and CATALOGUE[name].origin.license == RESTRICTED:
            raise DiscourseError(
                f"{name} is licensed and cannot be downloaded; bring your own copy"
            )
        if name not in DOWNLOADABLE:
            raise DiscourseError(
                f"{name!r} is not among the open corpora: {', '.join(DOWNLOADABLE)}"
            )
    return names or list(OPEN_CORPORA)
