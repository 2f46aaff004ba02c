"""A folder of parsed shards, and whether all of it is there."""

from pathlib import Path

from hf_discourse.errors import DiscourseError
from hf_discourse.storage.files import read_json
from hf_discourse.storage.streams import open_bytes

# Hidden, so that the folder also reads as a corpus or a dataset.
RUN, DONE = ".run.json", ".done"


def shard_path(folder: Path, index: int) -> Path:
    return folder / f"part-{index:06d}.jsonl"


def check_shards(folder: Path) -> None:
    """`DONE` lists each shard's documents. Without that list, only gaps and empty shards show."""
    if not (folder / RUN).exists():
        return
    if not (folder / DONE).exists():
        raise DiscourseError(f"{folder}: its parse is unfinished; run that command again first")
    if (folder / DONE).stat().st_size:
        expected = read_json(folder / DONE).get("documents", [])
    else:
        names = sorted(path.name for path in folder.glob(f"part-{'[0-9]' * 6}.jsonl*"))
        expected = [None] * (int(names[-1][5:11]) + 1 if names else 0)
    for index, count in enumerate(expected):
        path = shard_path(folder, index)
        found = _lines(path if path.exists() else path.with_suffix(".jsonl.gz"))
        if not found or count not in (None, found):
            state = f"holds {found:,} documents, not {count:,}" if found else "is missing or empty"
            raise DiscourseError(f"{path}: {state}; run that parse again, which restores it")


def _lines(path: Path) -> int:
    if not path.exists():
        return 0
    with open_bytes(path) as stream:
        return sum(1 for line in stream if line.strip())
