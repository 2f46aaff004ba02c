"""Choosing the device, the precision and the number of threads."""

import os
from typing import Any

import torch


def hardware_defaults(asked: dict[str, Any]) -> dict[str, Any]:
    """`TrainingArguments` for this machine, given those that the recipe sets."""
    cuda = torch.cuda.is_available() and not asked.get("use_cpu")
    # Emulated bfloat16 is slower than float32, so only real support counts.
    if cuda:
        bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        bf16 = torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
    # Without `use_cpu`, several CPU processes would each train alone.
    return {"use_cpu": not cuda, "bf16": bf16 and not asked.get("fp16")}


def use_cores(threads: int | None) -> None:
    """Share every core among this machine's processes; `accelerate launch` leaves each one."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    torch.set_num_threads(threads or max(1, cores // int(os.environ.get("LOCAL_WORLD_SIZE", 1))))


def make_repeatable() -> None:
    """Threads otherwise add up the gradients of indexing in a different order each run."""
    torch.use_deterministic_algorithms(True, warn_only=True)
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
