"""A run's output folder: whose it is, where to resume, and when it is finished."""

import shutil
from pathlib import Path
from typing import Any

import yaml
from safetensors import SafetensorError, safe_open

from hf_discourse.errors import DiscourseError, remark
from hf_discourse.storage.files import read_json, write_json, write_text
from hf_discourse.storage.model_files import CONFIG, RECIPE
from hf_discourse.storage.yaml_files import load_yaml
from hf_discourse.training.recipe import Recipe

WEIGHTS, MOMENTS, SCHEDULE = "learned.safetensors", "optimizer.safetensors", "schedule.json"
_DATA = "data.json"
# Keys that may change between the start of a run and its end.
_INCIDENTAL = (
    "data_dir",
    "dataloader_num_workers",
    "disable_tqdm",
    "hub_",
    "logging_",
    "output_dir",
    "push_to_hub",
    "report_to",
    "resume_from_checkpoint",
    "save_steps",
    "save_total_limit",
    "threads",
)


def lasting_keys(recipe: dict[str, Any]) -> dict[str, Any]:
    """The part of a saved recipe that makes it this run and no other.

    Keys that it does not name get their defaults, so it equals one that spells them out.
    """
    spelt_out = Recipe.model_validate({"encoder": "", "corpora": [""]}).to_dict() | recipe
    return {key: value for key, value in spelt_out.items() if not str(key).startswith(_INCIDENTAL)}


def check_folder(folder: Path, recipe: Recipe) -> None:
    """Refuse a folder that holds anything but this very run."""
    fix = "choose another --output_dir, or delete it"
    if folder.exists() and not folder.is_dir():
        raise DiscourseError(f"{folder} is a file; {fix}")
    if (folder / RECIPE).is_file():
        saved = load_yaml(folder / RECIPE)
        earlier = lasting_keys(saved if isinstance(saved, dict) else {})
        now = lasting_keys(recipe.to_dict())
        changed = [key for key in now | earlier if earlier.get(key) != now.get(key)]
        if changed:
            raise DiscourseError(f"{folder} holds another run, whose {changed[0]} differs; {fix}")
    elif folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise DiscourseError(f"{folder} holds files that are not from this run; {fix}")


def check_data(folder: Path, digests: dict[str, Any]) -> None:
    """A corpus can be edited under an unchanged name."""
    if (folder / _DATA).is_file() and read_json(folder / _DATA) != digests:
        raise DiscourseError(
            f"{folder} holds another run, whose corpora had other contents; "
            "choose another --output_dir, or delete it"
        )


def claim(folder: Path, recipe: Recipe, digests: dict[str, Any]) -> None:
    text = yaml.safe_dump(recipe.to_dict(), sort_keys=False, allow_unicode=True)
    write_text(folder / RECIPE, text)
    write_json(folder / _DATA, digests)


def is_finished(folder: Path) -> bool:
    return (folder / CONFIG).is_file()


def saved_checkpoints(folder: Path) -> list[Path]:
    """The whole ones, latest first. `Trainer` writes its state last, so a killed save lacks it."""
    steps = {}
    for path in folder.glob("checkpoint-[0-9]*"):
        try:
            steps[read_json(path / "trainer_state.json")["global_step"]] = path
        except DiscourseError:
            continue
    whole = []
    for step in sorted(steps, reverse=True):
        if is_whole(steps[step]):
            whole.append(steps[step])
        else:
            remark(f"{steps[step]} is damaged, and is passed over")
    return whole


def is_whole(checkpoint: Path) -> bool:
    """A full disk or a crash of the machine can cut short a file that was written earlier."""
    try:
        for name in ("trainer_state.json", SCHEDULE):
            read_json(checkpoint / name)
        for name in (WEIGHTS, MOMENTS):
            with safe_open(checkpoint / name, "numpy"):  # which checks the length
                pass
    except (DiscourseError, SafetensorError, OSError):
        return False
    return True


def move_in(draft: Path, folder: Path) -> None:
    """Move a finished checkpoint in. The config marks it as finished, so it goes last."""
    for path in sorted(draft.iterdir(), key=lambda path: path.name == CONFIG):
        if path.is_dir():
            shutil.rmtree(folder / path.name, ignore_errors=True)
        path.replace(folder / path.name)
