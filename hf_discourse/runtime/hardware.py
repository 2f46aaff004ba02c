"""What this machine can do, and how its cores are shared."""

import os
import platform

import torch

from hf_discourse.errors import DiscourseError, first_line

_FIRST_PROCESS = os.getpid()


def choose_device(asked: str | None) -> str:
    """Under a launcher, each process takes its own GPU."""
    if asked is None and torch.cuda.is_available():
        return f"cuda:{int(os.environ.get('LOCAL_RANK', 0)) % torch.cuda.device_count()}"
    if asked is None:
        return "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        return str(torch.empty(0, device=asked).device)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise DiscourseError(
            f"device {asked!r} cannot be used: {first_line(error)[:100]}"
        ) from None


def has_fast_bfloat16() -> bool:
    """Emulated bfloat16 is slower than float32, so only real support counts."""
    return torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()


def safe_weight_bits() -> int:
    """Without VNNI, x86 adds int8 products in 16 bits, where 8-bit weights overflow."""
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return 7 if is_x86 and not torch.cpu._is_vnni_supported() else 8


def use_cores(threads: int | None = None) -> None:
    """Share every core among this machine's processes; `accelerate launch` leaves each one."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    torch.set_num_threads(threads or max(1, cores // int(os.environ.get("LOCAL_WORLD_SIZE", 1))))


def survive_fork() -> None:
    """A forked worker, as in `Dataset.map`, would wait for ever on its parent's OpenMP threads."""
    if os.getpid() != _FIRST_PROCESS:
        torch.set_num_threads(1)
