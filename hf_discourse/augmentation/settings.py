"""How a synthetic corpus is to be made."""

from dataclasses import dataclass
from typing import Literal

from hf_discourse.errors import DiscourseError
from hf_discourse.formats.lexicon import Lexicon

Method = Literal["transfer", "projection", "agreement", "union"]
ALIGNER = "google-bert/bert-base-multilingual-cased"
_PUBLISHED_THRESHOLD = 0.85


@dataclass(frozen=True)
class Rules:
    method: Method
    candidates: Lexicon
    threshold: float | None = None
    no_punctuation: bool = False
    drop_lost: bool = False

    def __post_init__(self) -> None:
        if self.method == "transfer" and self.drop_lost:
            raise DiscourseError("transfer keeps every sentence; leave --drop-lost out")

    @property
    def least_score(self) -> float:
        if self.threshold is not None:
            return self.threshold
        return 0.0 if self.method == "transfer" else _PUBLISHED_THRESHOLD
