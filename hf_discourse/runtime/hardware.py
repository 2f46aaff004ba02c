"""What this machine can do, and how its cores are shared. torch is imported only if need be."""

import os
import platform
import shutil
import sys
from pathlib import Path

from hf_discourse.errors import DiscourseError, first_line
from hf_discourse.extras import can_train, need_train
from hf_discourse.runtime.launch import is_launched

_FIRST_PROCESS = os.getpid()
_GPU_DRIVERS = ("/proc/driver/nvidia", "/dev/nvidiactl", "/dev/kfd", "/dev/dxg")


def choose_device(asked: str | None, prefers_cpu: bool = False) -> str:
    """Under a launcher, each process takes its own GPU.

    One that `prefers_cpu` takes it over a Mac's GPU, which is not worth the wait for torch.
    """
    has_driver = any(Path(path).exists() for path in _GPU_DRIVERS) or shutil.which("nvidia-smi")
    is_worth_a_look = has_driver or (sys.platform == "darwin" and not prefers_cpu)
    if asked == "cpu" or (asked is None and not (is_worth_a_look and can_train())):
        return "cpu"
    need_train(f"the device {asked}")
    import torch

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
    import torch

    return torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()


def has_vnni() -> bool:
    from numpy._core._multiarray_umath import __cpu_features__

    if __cpu_features__.get("AVX512VNNI", False):
        return True
    # NumPy does not report the 256-bit kind, which recent CPUs have without AVX-512.
    flags = Path("/proc/cpuinfo")
    return flags.is_file() and "avx_vnni" in flags.read_text(encoding="utf-8").split()


def safe_weight_bits() -> int:
    """Without VNNI, x86 adds int8 products in 16 bits, where 8-bit weights overflow."""
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return 7 if is_x86 and not has_vnni() else 8


def own_cores() -> int:
    """This process's share of the cores."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    return max(1, cores // int(os.environ.get("LOCAL_WORLD_SIZE", 1)))


def use_cores(threads: int | None = None) -> None:
    """Share every core among this machine's processes; `accelerate launch` leaves each one."""
    import torch

    torch.set_num_threads(threads or own_cores())


def thread_count() -> int:
    """As many threads as torch has been given, or would take."""
    if torch := sys.modules.get("torch"):
        return torch.get_num_threads()
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return (int(asked) if asked.isdecimal() and not is_launched() else 0) or own_cores()


def survive_fork() -> None:
    """A forked worker, as in `Dataset.map`, would wait for ever on its parent's OpenMP threads."""
    if os.getpid() != _FIRST_PROCESS and (torch := sys.modules.get("torch")):
        torch.set_num_threads(1)
