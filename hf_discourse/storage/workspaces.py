"""Hidden folders where output is drafted. A lock tells a live one from one that a kill left."""

import glob
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hf_discourse.errors import DiscourseError

_PREFIX, _TOKEN_LENGTH, _LONGEST_NAME = ".partial-", 8, 40


@contextmanager
def workspace_for(target: Path, alone: bool) -> Iterator[Path]:
    name = target.name
    if len(name) > _LONGEST_NAME:
        name = f"{name[:_LONGEST_NAME]}{zlib.crc32(bytes(target)):08x}"
    if clear_abandoned(target.parent, glob.escape(name)) and alone:
        raise _busy(target)
    workspace = target.with_name(f"{_PREFIX}{name}-{secrets.token_hex(_TOKEN_LENGTH // 2)}")
    with _owning(workspace, wait=True):  # before it exists, so that it is never seen unlocked
        workspace.mkdir(mode=0o700 if os.name == "posix" else 0o777)  # Windows would pass it on
        yield workspace


def clear_abandoned(folder: Path, names: str) -> bool:
    """Remove the workspaces of killed processes. Returns whether a live one is left."""
    from filelock import Timeout

    live = False
    pattern = f"{_PREFIX}{names}-{'[0-9a-z_]' * _TOKEN_LENGTH}"
    # A kill may also leave a lock with no workspace.
    locked = (lock.with_suffix("") for lock in folder.glob(f"{pattern}.lock"))
    for workspace in {*folder.glob(pattern), *locked}:
        try:
            with _owning(workspace, wait=False):
                pass
        except (Timeout, PermissionError):
            live = True
    return live


@contextmanager
def sole_writer(folder: Path, lock_name: str) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(folder / lock_name, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise _busy(folder) from None
    try:
        yield
    finally:
        lock.release()


def _busy(target: Path) -> DiscourseError:
    return DiscourseError(f"{target}: another run is writing there; wait, or write somewhere else")


@contextmanager
def _owning(workspace: Path, wait: bool) -> Iterator[None]:
    """Hold a workspace's lock, and remove both at the end."""
    from filelock import FileLock

    path = workspace.with_name(f"{workspace.name}.lock")
    lock = FileLock(path, timeout=-1 if wait else 0)
    lock.acquire()
    try:
        yield
    finally:
        shutil.rmtree(workspace, ignore_errors=True)
        lock.release()
        with suppress(OSError):
            path.unlink()
