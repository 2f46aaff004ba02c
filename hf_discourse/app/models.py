"""The models on offer: what each costs, and loading it once."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

from huggingface_hub import try_to_load_from_cache

from hf_discourse.errors import DiscourseError
from hf_discourse.parsing.engine import Engine
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.publishing.licenses import OPEN_LICENSES, strictest
from hf_discourse.storage.fetching import fetch_model, holds_encoder
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import (
    BUNDLED_MODELS,
    DEFAULT_MODEL,
    METRICS,
    model_label,
)

COSTS = Path(__file__).with_name("model_costs.json")
"""By encoder. `scripts/tables.py` copies them from the benchmark's results."""
_TESTS = {"gdtb": "English", "ted-mdb-tr": "Turkish", "chinese-ted": "Chinese"}


class Model:
    def __init__(self, name: str, threads: int | None) -> None:
        self.name, self._choice = name, ModelChoice(name, threads=threads)
        self._folder, self._settings = fetch_model(name)
        self._cost = read_json(COSTS).get(self._settings.base_model, {})
        self._loading = Lock()
        self._engine: Engine | None = None

    @cached_property
    def label(self) -> str:
        return model_label(self._folder)

    @property
    def title(self) -> str:
        return self.label.rpartition("@")[0]

    @property
    def words_per_second(self) -> float | None:
        return self._cost.get("words_per_second")

    @property
    def download_gb(self) -> float:
        """What its next use has to download."""
        if self._engine or holds_encoder(self._folder):
            return 0
        encoder, revision = self._settings.base_model, self._settings.base_revision
        cached = try_to_load_from_cache(encoder, "model.safetensors", revision=revision)
        return 0 if isinstance(cached, str) else self._cost.get("download_gb", 0)

    @cached_property
    def _metrics(self) -> dict[str, Any]:
        is_there = self.name in BUNDLED_MODELS
        return read_json(self._folder / METRICS) if is_there else {}

    @property
    def connective_f1(self) -> dict[str, float]:
        """By language, on the test sets of the README."""
        tests = self._metrics.get("scores", {}).get("test", {})
        return {
            name: tests[key]["connectives"]["f1"] for key, name in _TESTS.items() if key in tests
        }

    @property
    def license(self) -> str | None:
        licenses = [origin["license"] for origin in self._metrics.get("corpora", {}).values()]
        return strictest(licenses, holds_the_text=False) if licenses else None

    @property
    def allows_commercial_use(self) -> bool:
        return "nc" not in OPEN_LICENSES.get(self.license or "", "nc")

    def load(self) -> Engine:
        with self._loading:
            self._engine = self._engine or self._choice.load()
            return self._engine


@dataclass
class Models:
    """A request chooses among these, and so can name no folder and no download of its own."""

    asked: str | None = None
    threads: int | None = None
    offered: dict[str, Model] = field(init=False)
    default: Model = field(init=False)

    def __post_init__(self) -> None:
        usual = self.asked or DEFAULT_MODEL
        names = dict.fromkeys([usual, *BUNDLED_MODELS])
        self.offered = {name: Model(name, self.threads) for name in names}
        self.default = self.offered[usual]

    def __getitem__(self, name: str | None) -> Model:
        if name is not None and name not in self.offered:
            raise DiscourseError(f"model: expected one of {', '.join(self.offered)}")
        return self.offered[name] if name else self.default
