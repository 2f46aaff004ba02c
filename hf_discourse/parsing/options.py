"""What a user can choose about one parse."""

from dataclasses import dataclass
from typing import get_args

from hf_discourse.errors import DiscourseError
from hf_discourse.storage.model_settings import Settings
from hf_discourse.text.lines import Lines


@dataclass(frozen=True)
class ParseOptions:
    convention: str | None = None
    lines: Lines = "auto"
    min_score: float = 0.0

    def check(self, settings: Settings) -> None:
        if self.lines not in get_args(Lines):
            raise DiscourseError(f"expected lines to be auto, wrap or break, not {self.lines!r}")
        if not 0 <= self.min_score <= 1:
            raise DiscourseError(
                f"expected the least score to be from 0 to 1, not {self.min_score}"
            )
        if self.convention is not None and self.convention not in settings.conventions:
            known = ", ".join(settings.conventions)
            raise DiscourseError(
                f"this model has no convention {self.convention!r}; it has {known}"
            )
