"""A teacher's parses as the labels of unlabelled text. Each is made once, and kept in the cache."""

import hashlib
import json
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from accelerate import PartialState
from tqdm import tqdm

from hf_discourse.core.document import LAYERS, Document
from hf_discourse.corpora.corpus import Corpus
from hf_discourse.formats.jsonl import from_record
from hf_discourse.parsing.backends import Placement
from hf_discourse.parsing.engine import Engine
from hf_discourse.parsing.options import ParseOptions
from hf_discourse.runtime.onnx_cache import cache_key, cache_root
from hf_discourse.runtime.runnable import Runnable
from hf_discourse.storage.files import read_json, write_json


class TeacherParses:
    def __init__(self, teacher: Placement, corpora: Sequence[Corpus]) -> None:
        self._teacher = teacher
        self._folder = cache_root() / f"parses-{cache_key(teacher.folder, teacher.settings)}"
        known = teacher.settings.conventions
        self._default = known[0]
        self._conventions: dict[str | None, Counter[str]] = defaultdict(Counter)
        for corpus in corpora:
            for document in corpus["train"]:
                if document.layers == LAYERS and document.convention in known:
                    met = self._conventions[corpus.origin.language]
                    met[str(document.convention)] += len(document.relations)

    def labelled(self, documents: list[Document], convention: str | None = None) -> list[Document]:
        """The processes of a run share the work. A document that has labels keeps them."""
        dealt = [
            d if d.layers else replace(d, convention=convention or self._deal(d)) for d in documents
        ]
        if bare := [document for document in dealt if not document.layers]:
            state = PartialState()
            self._parse(bare[state.process_index :: state.num_processes])
            state.wait_for_everyone()
            self._parse(bare)  # those of other machines, if the cache is not shared
        return [d if d.layers else self._read(d) for d in dealt]

    def _deal(self, document: Document) -> str:
        """The default for half the texts, and else that of some corpus in the text's language."""
        rng = random.Random(document.text)
        met = +self._conventions[str(document.meta.get("language"))]
        if not met or rng.random() < 0.5:
            return self._default
        return rng.choices(list(met), list(met.values()))[0]

    @cached_property
    def _model(self) -> Runnable:
        return self._teacher.load()

    def _parse(self, documents: list[Document]) -> None:
        waiting = defaultdict(list)
        for document in documents:
            if not self._path(document).is_file():
                waiting[document.convention].append(document)
        for convention, some in waiting.items():
            parses = Engine(self._model, ParseOptions(convention=convention)).parse(some)
            title = f"The teacher parses, as {convention}"
            shown = tqdm(parses, title, len(some), disable=None)
            for document, parsed in zip(some, shown, strict=True):
                # Offsets only, since the text may be private.
                record = replace(parsed, meta={}).to_dict() | {"id": "", "text": ""}
                write_json(self._path(document), record)

    def _read(self, document: Document) -> Document:
        record = read_json(self._path(document)) | {"id": document.id, "text": document.text}
        return replace(from_record(record), convention=document.convention)

    def _path(self, document: Document) -> Path:
        key = json.dumps([document.convention, document.text]).encode()
        return self._folder / f"{hashlib.sha256(key).hexdigest()[:32]}.json"
