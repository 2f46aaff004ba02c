"""Savings that only a program which owns its process may make."""

import ctypes
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3
_left_over: list[object] | None = None


def reuse_freed_memory() -> None:
    """glibc hands freed tensors back to the system, which must clear them for the next batch."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_THRESHOLD, 32 << 20)
        mallopt(_TRIM_THRESHOLD, 1 << 30)


def allow_leftovers() -> None:
    global _left_over
    _left_over = []
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(_left_over))  # so that it outlives the interpreter


def leave_over(value: object) -> None:
    """Where that is allowed, never free it. The system does so at once when the process ends."""
    if _left_over is not None:
        _left_over.append(value)
