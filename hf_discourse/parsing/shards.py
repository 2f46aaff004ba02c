"""Parsing into a folder of shards, which any number of processes can fill and resume.

The input alone decides how it is cut, so the processes need no messages, and their number can
change between runs. The shards in order of their names hold the documents in input order.
"""

import hashlib
import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, Literal

from hf_discourse.core.document import Document
from hf_discourse.core.progress import progress_bar
from hf_discourse.errors import DiscourseError, remark
from hf_discourse.formats.output import write_documents
from hf_discourse.parsing.inputs import Inputs
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.runtime.launch import rank_and_world
from hf_discourse.storage.files import STDIN, read_json, write_json
from hf_discourse.storage.shard_folders import DONE, RUN, shard_path
from hf_discourse.storage.workspaces import clear_abandoned, sole_writer

_META = "input's meta"
_CHARACTERS_A_SHARD = 200_000


@dataclass(frozen=True)
class _Summary:
    digest: str
    meta_digest: str
    """Empty when no document has any."""
    documents: int
    characters: int


def parse_to_shards(
    folder: Path, inputs: Inputs, model: ModelChoice, only: Literal["connectives"] | None
) -> bool:
    """Write this process's missing shards. Returns whether all of them are there now."""
    if any(path == STDIN or (path.exists() and not path.is_file()) for path in inputs.files):
        raise DiscourseError("a folder of shards needs input that can be read twice; use a file")
    given = (*inputs.paths, *inputs.places)
    if any(path.is_dir() and folder.resolve().is_relative_to(path.resolve()) for path in given):
        raise DiscourseError(f"{folder} lies inside an input folder; write somewhere else")
    rank, world = rank_and_world()
    plan = [_summarise(shard) for shard in _cut(inputs.documents(report=rank == 0))]
    if inputs.rejected and not plan:
        return True
    keeps_meta = _claim(folder, _identity(plan, model, only))
    if not keeps_meta and rank == 0:
        remark(f"{folder} was begun without meta, and stays so; a new folder would have it")
    with sole_writer(folder, f".lock-{rank}"):
        missing = {i for i in range(rank, len(plan), world) if not _is_whole(folder, i, plan)}
        if missing:
            (folder / DONE).unlink(missing_ok=True)
            engine, rejected = model.load(), inputs.rejected
            total = sum(plan[index].characters for index in missing)
            with progress_bar("Parsing", "char", total, model.quiet or rank > 0) as bar:
                for index, shard in _read_again(inputs, plan):
                    if index in missing:
                        shard = shard if keeps_meta else [replace(d, meta={}) for d in shard]
                        parsed = engine.parse(shard, bool(only), bar.update)
                        write_documents(parsed, "jsonl", shard_path(folder, index))
            inputs.rejected = rejected
    if not all(_is_whole(folder, index, plan) for index in range(len(plan))):
        return False
    clear_abandoned(folder, "part-*")
    write_json(folder / DONE, {"documents": [shard.documents for shard in plan]})
    if not model.quiet:
        count = f"{len(plan)} shard{'s' * (len(plan) != 1)}"
        print(f"{folder} is complete, with {count}", file=sys.stderr)
    return True


def _cut(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Shards start small and grow, so that a small input still reaches every process."""
    shard: list[Document] = []
    count = characters = 0
    for document in documents:
        shard.append(document)
        characters += len(document.text) + 1
        if characters >= _CHARACTERS_A_SHARD or len(shard) > count:
            yield shard
            shard, count, characters = [], count + 1, 0
    if shard:
        yield shard


def _read_again(inputs: Inputs, plan: list[_Summary]) -> Iterator[tuple[int, list[Document]]]:
    shards = zip_longest(plan, _cut(inputs.documents(report=False)), fillvalue=None)
    for index, (planned, shard) in enumerate(shards):
        if shard is None or planned != _summarise(shard):
            raise DiscourseError("the input changed while it was being parsed")
        yield index, shard


def _summarise(shard: list[Document]) -> _Summary:
    metas = [document.meta for document in shard]
    return _Summary(
        _digest(json.dumps([(document.id, document.text) for document in shard])),
        _digest(json.dumps(metas)) if any(metas) else "",
        len(shard),
        sum(len(document.text) for document in shard),
    )


def _digest(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()


def _is_whole(folder: Path, index: int, plan: list[_Summary]) -> bool:
    """A crash of the machine, or a copy that was cut short, can leave a shard with too little."""
    path = shard_path(folder, index)
    return path.is_file() and path.read_bytes().count(b"\n") == plan[index].documents


def _identity(plan: list[_Summary], model: ModelChoice, only: str | None) -> dict[str, Any]:
    options, metas = model.options, [shard.meta_digest for shard in plan]
    return {
        "model": model.placement.model_key,
        "backend": model.placement.backend,
        "input": _digest("".join(shard.digest for shard in plan)),
        _META: _digest(",".join(metas)) if any(metas) else None,
        "choice of --only": only,
        # None by default, as in a folder that was begun before these options existed.
        "choice of --convention": options.convention,
        "choice of --lines": None if options.lines == "auto" else options.lines,
        "choice of --min-score": options.min_score or None,
    }


def _claim(folder: Path, identity: dict[str, Any]) -> bool:
    """Returns False if the input has meta, and the folder was begun before records had any."""
    from filelock import FileLock

    fix = "choose another folder, or delete it"
    # Listed before the run's file is looked for, since another process writes shards after it.
    visible = folder.is_dir() and any(not path.name.startswith(".") for path in folder.iterdir())
    if folder.is_file() or (visible and not (folder / RUN).exists()):
        raise DiscourseError(f"{folder} holds something other than shards; {fix}")
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        if not (folder / RUN).exists():
            write_json(folder / RUN, identity)
    earlier = read_json(folder / RUN)
    # The back end comes last, as naming it helps only when nothing else differs.
    for key, value in sorted(identity.items(), key=lambda item: item[0] == "backend"):
        if earlier.get(key) != value and (key != _META or key in earlier):
            if key == "backend":
                fix = f"finish it with --backend {earlier.get(key)}"
            raise DiscourseError(f"{folder} holds shards made with another {key}; {fix}")
    return _META in earlier or identity[_META] is None
