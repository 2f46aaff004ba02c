"""The device and the precision of a run."""

from typing import Any

import torch

from hf_discourse.runtime.hardware import has_fast_bfloat16


def hardware_defaults(asked: dict[str, Any]) -> dict[str, Any]:
    """`TrainingArguments` for this machine, given those that the recipe sets."""
    cuda = torch.cuda.is_available() and not asked.get("use_cpu")
    bf16 = torch.cuda.is_bf16_supported(including_emulation=False) if cuda else has_fast_bfloat16()
    # Without `use_cpu`, several CPU processes would each train alone.
    return {"use_cpu": not cuda, "bf16": bf16 and not asked.get("fp16")}


def make_repeatable() -> None:
    """Threads otherwise add up the gradients of indexing in a different order each run."""
    torch.use_deterministic_algorithms(True, warn_only=True)
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
