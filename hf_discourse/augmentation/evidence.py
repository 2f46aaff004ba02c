"""What the models say of a block, kept on disk so that a job resumes and is cheap to vary."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import xxhash

from hf_discourse.augmentation.parallel import Block, Link
from hf_discourse.core.document import Document
from hf_discourse.formats.jsonl import from_record
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.runtime.onnx_cache import files_key
from hf_discourse.storage.fetching import find_encoder
from hf_discourse.storage.files import read_json, write_json

if TYPE_CHECKING:
    from hf_discourse.augmentation.alignment import Aligner
    from hf_discourse.parsing.engine import Engine

Alignment = tuple[list[Link], float]


def _remembered(folder: Path, question: object, answer: Callable[[], object]) -> Any:
    """An answer is filed under all that it depends on, so it is never stale."""
    key = xxhash.xxh3_128_hexdigest(json.dumps(question).encode())
    path = folder / key[:2] / f"{key}.json"
    if not path.is_file():
        write_json(path, {"answer": answer()})
    return read_json(path)["answer"]


class Tagger:
    """A model, loaded only if it is asked something new."""

    def __init__(self, choice: ModelChoice, work: Path) -> None:
        self._choice, self._work = choice, work
        self._key = choice.placement.model_key, choice.placement.backend

    @cached_property
    def _engine(self) -> "Engine":
        return self._choice.load()

    def parse(self, texts: Sequence[str], connectives_only: bool) -> list[Document]:
        def answer() -> object:
            parses = self._engine.parse(
                (Document(str(n), t) for n, t in enumerate(texts)), connectives_only
            )
            return [parse.to_dict() for parse in parses]

        question = self._key, texts, connectives_only
        return list(map(from_record, _remembered(self._work, question, answer)))


class Linker:
    """The given alignments, which count as certain, or else those of an encoder."""

    def __init__(self, encoder: str, device: str, work: Path) -> None:
        self._encoder, self._device, self._work = encoder, device, work

    @cached_property
    def _folder(self) -> Path:
        return find_encoder(self._encoder)

    @cached_property
    def _key(self) -> str:
        return files_key(self._folder)

    @cached_property
    def _aligner(self) -> "Aligner":
        from hf_discourse.augmentation.alignment import Aligner

        return Aligner(self._folder, self._device)

    def align(self, block: Block) -> list[Alignment | None]:
        """None stands for a pair that is too long for the encoder."""
        if block.pairs[0].given_links is not None:
            return [(pair.given_links or [], 1.0) for pair in block.pairs]
        question = self._key, [(pair.source.text, pair.target.text) for pair in block.pairs]
        found = _remembered(
            self._work, question, lambda: [self._aligner(p.source, p.target) for p in block.pairs]
        )
        return [each and ([(i, j) for i, j in each[0]], each[1]) for each in found]
