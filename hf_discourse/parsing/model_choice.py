"""A model as a command names it. Nothing heavy is imported until it is loaded."""

import sys
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from hf_discourse.parsing.backends import Backend, Placement, place
from hf_discourse.parsing.options import ParseOptions
from hf_discourse.runtime.hardware import use_cores
from hf_discourse.runtime.launch import is_launched
from hf_discourse.storage.model_files import PATTERNS, local_folder

if TYPE_CHECKING:
    from hf_discourse.parsing.engine import Engine


@dataclass(frozen=True)
class ModelChoice:
    name: str | None = None
    revision: str | None = None
    backend: Backend = "auto"
    device: str | None = None
    quiet: bool = False
    options: ParseOptions = field(default_factory=ParseOptions)
    threads: int | None = None

    @property
    def own_files(self) -> list[Path]:
        """Those of a model in a folder, which no output may replace."""
        return [path for pattern in PATTERNS for path in local_folder(self.name).glob(pattern)]

    @cached_property
    def placement(self) -> Placement:
        from hf_discourse.storage.fetching import fetch_model

        if self.quiet:
            from huggingface_hub.utils import disable_progress_bars

            disable_progress_bars()
        folder, settings = fetch_model(self.name, self.revision)
        self.options.check(settings)  # before the wait for a conversion
        return place(folder, None, self.backend, self.device, self.quiet, self.threads)

    def load(self) -> "Engine":
        placement = self.placement
        from hf_discourse.parsing.engine import Engine

        if is_launched() and (placement.backend != "onnx" or "torch" in sys.modules):
            use_cores()
        return Engine(placement.load(), self.options)
