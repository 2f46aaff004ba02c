"""From what a user calls a corpus to its documents."""

from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

import regex

from hf_discourse.corpora.catalogue import CATALOGUE, RESTRICTED, Entry, data_folder
from hf_discourse.corpora.conventions import normalise
from hf_discourse.corpora.corpus import Corpus, Origin
from hf_discourse.corpora.folders import SPLIT_NAMES, annotation_folders, read_path
from hf_discourse.errors import DiscourseError
from hf_discourse.formats.disrpt import HOW_TO_RESTORE, MASKED
from hf_discourse.formats.notes import Note

_HUB_CORPUS = regex.compile(r"(?<repo>[\w.-]+/[\w.-]+)(?:@(?<revision>[^:]+))?:(?<name>[\w.-]+)")


def load_corpus(
    name: str | Path, data_dir: str | Path | None = None, *, encoding: str | None = None
) -> Corpus:
    """Load a catalogue name, `NAME=PATH`, a path, or `HUB_DATASET_ID:NAME`."""
    spec = str(name)
    notes: list[Note] = []
    key, _, own_copy = spec.partition("=")
    if isinstance(name, str) and key in CATALOGUE:
        entry = CATALOGUE[key]
        root = Path(own_copy).expanduser() if own_copy else _find(key, entry, data_folder(data_dir))
        if not root.exists():
            raise DiscourseError(f"{root}: no such folder")
        native = annotation_folders(root) is not None
        if key == "pdtb-ji" and not native:
            raise DiscourseError(f"{root}: pdtb-ji needs PDTB's own raw and gold folders")
        encoding = encoding or (entry.native_encoding if native else "utf-8")
        corpus = Corpus(key, entry.origin, entry.read(root, notes, encoding), notes)
    elif (path := Path(spec).expanduser()).exists():
        short = path.stem if path.is_file() else path.resolve().name
        corpus = Corpus(short, Origin(short), read_path(path, notes, encoding or "utf-8"), notes)
    elif on_hub := _HUB_CORPUS.fullmatch(spec):
        from hf_discourse.hub.datasets import load_hub_corpus

        return load_hub_corpus(on_hub["repo"], on_hub["name"], on_hub["revision"])
    else:
        close = get_close_matches(spec, CATALOGUE, n=1)
        hint = f"did you mean {close[0]}?" if close else f"names are {', '.join(CATALOGUE)}"
        raise DiscourseError(f"{spec!r} is neither a known corpus nor a path that exists; {hint}")
    return _finish(corpus, spec)


def _find(name: str, entry: Entry, data_dir: Path) -> Path:
    if not entry.folders:
        return Path()
    if found := next((data_dir / f for f in entry.folders if (data_dir / f).is_dir()), None):
        return found
    place = data_dir / entry.folders[0]
    if entry.origin.license == RESTRICTED:
        raise DiscourseError(
            f"{name} is licensed, so bring your own copy: put it in {place}, or say {name}=PATH"
        )
    raise DiscourseError(
        f"{name} is not in {place}; run `hf-discourse data download {name}`, "
        "or name its folder's parent with --data-dir or HF_DISCOURSE_DATA"
    )


def _finish(corpus: Corpus, spec: str) -> Corpus:
    splits = {
        split: [normalise(document) for document in corpus.splits[split]]
        for split in SPLIT_NAMES
        if corpus.splits.get(split)
    }
    if not splits:
        masked = any(note.reason == MASKED for note in corpus.notes)
        raise DiscourseError(f"{spec}: {HOW_TO_RESTORE if masked else 'holds no documents'}")
    return replace(corpus, splits=splits)
