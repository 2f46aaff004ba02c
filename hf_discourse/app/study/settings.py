"""What `study.json` holds."""

import secrets
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from hf_discourse.app.study.records import write_lines
from hf_discourse.errors import DiscourseError
from hf_discourse.storage.files import read_json

SETTINGS = "study.json"
_FORMAT = 1


class StudySettings(BaseModel):
    format: int = _FORMAT
    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    """Tells a page that was left open from one of the study that is served now."""
    model: str | None = None
    parsing: bool = False
    """Whether a parse was begun, and has been neither finished nor cancelled."""
    titles: dict[str, str] = {}
    """What each file of `texts` was made from."""

    def write(self, folder: Path) -> None:
        write_lines(folder / SETTINGS, [self.model_dump_json(indent=1), "\n"])


def check_folder(folder: Path) -> None:
    """A folder that holds other things is never taken over."""
    if folder.is_file():
        raise DiscourseError(f"{folder} is a file; name a folder, and add the file in the browser")
    if (folder / SETTINGS).exists() or not folder.exists():
        return
    if any(not path.name.startswith(".") for path in folder.iterdir()):
        raise DiscourseError(
            f"{folder} is not a study, and not empty; name a new folder, and add these files "
            "in the browser"
        )


def open_settings(folder: Path) -> StudySettings:
    path = folder / SETTINGS
    if not path.exists():
        StudySettings().write(folder)
    try:
        settings = StudySettings.model_validate(read_json(path))
    except ValidationError as error:
        fault = error.errors()[0]
        raise DiscourseError(f"{path}: {fault['loc'][0]}: {fault['msg']}") from None
    if settings.format > _FORMAT:
        raise DiscourseError(f"{path}: is from a newer release; upgrade hf-discourse")
    return settings
