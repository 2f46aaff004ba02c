"""From what a user calls a corpus to its documents."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

import regex
from pydantic import TypeAdapter, ValidationError

from hf_discourse.core.document import Document
from hf_discourse.core.senses import LEVEL1, to_pdtb
from hf_discourse.corpora.catalogue import CATALOGUE, OPEN_CORPORA, RESTRICTED, Entry, data_folder
from hf_discourse.corpora.conll_splits import conll_folders, read_conll
from hf_discourse.corpora.conventions import normalise
from hf_discourse.corpora.corpus import DESCRIPTION, MANIFEST, Corpus, Origin
from hf_discourse.corpora.folders import read_path
from hf_discourse.corpora.pairs import annotation_folders
from hf_discourse.corpora.sources import source_files
from hf_discourse.corpora.split_names import SPLIT_NAMES
from hf_discourse.errors import DiscourseError, remark
from hf_discourse.extras import need_train
from hf_discourse.formats.disrpt import HOW_TO_RESTORE, MASKED
from hf_discourse.formats.notes import Note
from hf_discourse.storage.files import read_json

_SHORTEST_DISTINCT_TEXT = 200
_ON_HUB = regex.compile(r"(?<repo>\w[\w.-]*/[\w.-]+)(?:@(?<revision>[^:]+))?(?::(?<name>[\w.-]+))?")
# How the licensed corpora's folders, files and documents are named.
_LICENSED_NAMES = {
    "pdtb": regex.compile(r"(?i)(?<![a-z])(pdtb[ _-]?v?[23]|wsj_[0-9]{4})|eng\.pdtb\.pdtb|^pdtb$"),
    "tdb": regex.compile(r"(?i)(?<![a-z])tdb(?![a-z])"),
    "cdtb": regex.compile(r"(?i)(?<![a-z])(cdtb(?![a-z])|chtb_[0-9]{4})"),
}


def load_corpus(
    name: str | Path,
    data_dir: str | Path | None = None,
    *,
    encoding: str | None = None,
    download: bool = False,
) -> Corpus:
    """Load a catalogue name, `NAME=PATH`, a path, or `HUB_DATASET_ID:NAME`.

    With `download`, the files that an open corpus lacks are fetched first.
    """
    spec = str(name)
    key, _, own_copy = spec.partition("=")
    if isinstance(name, str) and key in CATALOGUE:
        root = (
            Path(own_copy).expanduser() if own_copy else _find(key, data_folder(data_dir), download)
        )
        entry = CATALOGUE[key]
        return _finish(_read_named(key, entry, root, encoding), spec, entry.is_tokenised)
    path = Path(spec).expanduser()
    if path.exists() and not (path / MANIFEST).is_file():
        return _finish(_read_unnamed(path, encoding), spec)
    source, _, chosen = (spec, "", "") if path.exists() else spec.rpartition(":")
    if source and (Path(source).expanduser() / MANIFEST).is_file():
        return _load_exported(source, chosen)
    # A mistyped path inside a folder that exists is not looked for on the Hub.
    if (hub := _ON_HUB.fullmatch(spec)) and (hub["name"] or not path.parent.exists()):
        return _load_exported(hub["repo"], hub["name"], hub["revision"])
    close = get_close_matches(spec, CATALOGUE, n=1)
    hint = f"did you mean {close[0]}?" if close else f"names are {', '.join(CATALOGUE)}"
    raise DiscourseError(f"{spec!r} is neither a known corpus nor a path that exists; {hint}")


def _load_exported(source: str, name: str | None, revision: str | None = None) -> Corpus:
    need_train(f"{source}: an exported or Hub dataset", "datasets")
    from hf_discourse.corpora.exported import load_exported

    return load_exported(source, name, revision)


def load_corpora(
    names: Sequence[str] | None, data_dir: Path | None, encoding: str | None
) -> list[Corpus]:
    """The named corpora, or every open one."""
    corpora = [
        load_corpus(name, data_dir, encoding=encoding)
        for name in dict.fromkeys(names or OPEN_CORPORA)
    ]
    check_distinct(corpora)
    return corpora


def check_distinct(corpora: Sequence[Corpus]) -> None:
    for name, count in Counter(corpus.name for corpus in corpora).items():
        if count > 1:
            raise DiscourseError(f"{count} of the corpora are named {name}; rename a folder")
    trained = defaultdict(set)
    for corpus in corpora:
        for document in corpus.splits.get("train", ()):
            trained[_identity(corpus, document)].add(corpus.name)
    for corpus in corpora:
        tested = (_identity(corpus, document) for document in corpus.splits.get("test", ()))
        shared = Counter(name for key in tested if key for name in trained[key] - {corpus.name})
        for name, count in shared.items():
            remark(
                f"warning: the train split of {name} holds {count} of the test documents of "
                f"{corpus.name}, so a model trained on the one cannot be tested on the other"
            )


def _identity(corpus: Corpus, document: Document) -> str | None:
    """DISRPT's copy of a licensed corpus has the native one's names, but not its spacing."""
    if corpus.origin.license == RESTRICTED:
        return Path(document.id).stem
    return document.text if len(document.text) > _SHORTEST_DISTINCT_TEXT else None


def _read_named(name: str, entry: Entry, root: Path, encoding: str | None) -> Corpus:
    if not root.exists():
        raise DiscourseError(f"{root}: no such folder")
    native = annotation_folders(root) is not None
    if name.endswith("-ji") and not native:
        raise DiscourseError(f"{root}: {name} needs PDTB's own raw and gold folders")
    notes: list[Note] = []
    if entry.origin.license == RESTRICTED and not native and (conll := conll_folders(root)):
        splits = read_conll(conll, notes, encoding, entry.origin.language)
        return Corpus(name, entry.origin, splits, notes)
    encoding = encoding or (entry.native_encoding if native else "utf-8")
    return Corpus(name, entry.origin, entry.read(root, notes, encoding), notes)


def _read_unnamed(path: Path, encoding: str | None) -> Corpus:
    """A licensed corpus keeps its restriction when it is given by path."""
    notes: list[Note] = []
    if conll := conll_folders(path):
        splits = read_conll(conll, notes, encoding)
    else:
        splits = read_path(path, notes, encoding or "utf-8")
    name = path.stem if path.is_file() else path.resolve().name
    files = [file.stem for file in path.glob("*.pdtb.*")]
    names = [name, *files, *(d.id for documents in splits.values() for d in documents)]
    licensed = (key for key, sign in _LICENSED_NAMES.items() if any(map(sign.search, names)))
    origin = next((CATALOGUE[key].origin for key in licensed), None)
    return Corpus(name, origin or _described(path, name), splits, notes)


def _described(path: Path, name: str) -> Origin:
    """A synthetic corpus stays marked as one, even when its file is named alone."""
    file = (path if path.is_dir() else path.parent) / DESCRIPTION
    if not file.is_file() or (path.is_file() and path.name != "train.jsonl"):
        return Origin(name)
    try:
        return TypeAdapter(Origin).validate_python(read_json(file).get("origin"))
    except ValidationError:
        raise DiscourseError(f'{file}: expected an "origin" with a title, all in strings') from None


def _find(name: str, data_dir: Path, download: bool) -> Path:
    entry = CATALOGUE[name]
    if not entry.folders and not source_files(name):
        return Path()
    place = data_dir.joinpath(*entry.folders[:1])
    if entry.origin.license == RESTRICTED:
        if found := next((data_dir / f for f in entry.folders if (data_dir / f).is_dir()), None):
            return found
        raise DiscourseError(
            f"{name} is licensed, so bring your own copy: put it in {place}, or say {name}=PATH"
        )
    files = source_files(name)
    if missing := [file for file in files if not file.under(data_dir).is_file()]:
        if not download:
            state = "is not" if missing == files else f"lacks {len(missing)} of its files"
            raise DiscourseError(
                f"{name} {state} in {place}; run `hf-discourse data download {name}`, "
                "or name the folder of corpora with --data-dir or HF_DISCOURSE_DATA"
            )
        from hf_discourse.corpora.download import fetch_files

        fetch_files(name, missing, data_dir)
    return place


def _finish(corpus: Corpus, spec: str, is_tokenised: bool = True) -> Corpus:
    def finished(document: Document) -> Document:
        document = normalise(document) if is_tokenised else document
        return replace(document, convention=document.convention or corpus.origin.convention)

    splits = {
        split: [finished(document) for document in corpus.splits[split]]
        for split in SPLIT_NAMES
        if corpus.splits.get(split)
    }
    if not splits:
        masked = any(note.reason == MASKED for note in corpus.notes)
        raise DiscourseError(f"{spec}: {HOW_TO_RESTORE if masked else 'holds no documents'}")
    return replace(corpus, splits=splits, notes=[*corpus.notes, *_unknown_senses(corpus)])


def _unknown_senses(corpus: Corpus) -> Iterator[Note]:
    for document in (document for documents in corpus.splits.values() for document in documents):
        for label in (label for r in document.all_relations for label in r.source_senses):
            if "." in label.strip(". ") and to_pdtb(label) in LEVEL1:
                why = f"{label!r} has no known level 2, and is kept at level 1"
                yield Note(f"{corpus.name}: {document.id}", why, left_out=False)
