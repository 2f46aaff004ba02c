"""A model as a command names it. Nothing heavy is imported until it is loaded."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hf_discourse.parsing.parser import Parser


@dataclass(frozen=True)
class ModelChoice:
    name: str | None = None
    revision: str | None = None
    device: str | None = None
    quiet: bool = False

    def load(self) -> "Parser":
        from huggingface_hub.utils import disable_progress_bars

        from hf_discourse.hub.fetching import fetch_model

        if self.quiet:
            disable_progress_bars()
        # A missing model is refused before the wait for torch.
        folder, _ = fetch_model(self.name, self.revision)
        from hf_discourse.parsing.parser import Parser

        return Parser.from_pretrained(folder, device=self.device)
