"""Where a study's runs are kept: all in one `.json` file, or in a folder with a file for each."""

from pathlib import Path
from typing import Any

from filelock import FileLock

from hf_discourse.errors import DiscourseError
from hf_discourse.storage.files import read_json, write_json

Result = dict[str, Any]


def is_one_file(place: Path) -> bool:
    return place.suffix == ".json" and not place.is_dir()


def read_results(place: Path) -> dict[str, Result]:
    """Each run's result under its name, `ROW.SEED`. A place that does not exist yet has none."""
    if not is_one_file(place):
        return {path.stem: read_json(path) for path in sorted(place.glob("[!.]*.json"))}
    runs = read_json(place).get("runs") if place.exists() else {}
    if not isinstance(runs, dict) or not all(isinstance(run, dict) for run in runs.values()):
        raise DiscourseError(f"{place}: is not as scripts/study.py writes it")
    return runs


def save_result(place: Path, name: str, result: Result, lock: Path) -> None:
    """The lock lets several processes share a study, each with rows of its own."""
    if not is_one_file(place):
        write_json(place / f"{name}.json", result)
        return
    lock.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):
        write_json(place, {"runs": dict(sorted((read_results(place) | {name: result}).items()))})
