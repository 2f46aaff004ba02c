"""Where an upload waits. Its own name decides nothing but the last part of that path."""

import re
import secrets
from pathlib import Path, PurePosixPath

from hf_discourse.exploring.clusters import digest

_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f\ud800-\udfff]|[. ]$')
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com.|lpt.|conin\$|conout\$) *(\.|$)")
_LONGEST_NAME = 120  # bytes
_DEEPEST = 6


def staging_path(folder: Path, name: str) -> Path:
    """Folders keep their nesting, since a TEI text may take its header from a file above it."""
    given = PurePosixPath(name)
    short = _UNSAFE.sub("_", given.name).encode()[-_LONGEST_NAME:].decode(errors="ignore")
    safe = "_" * (not short or bool(_WINDOWS_DEVICE.match(short))) + short
    parents = [f"{digest(part) % 2**32:x}" for part in given.parts[:-1][:_DEEPEST]]
    path = folder.joinpath("files", *parents, safe)
    if path.exists() or any(map(Path.is_file, path.parents)):
        path = folder / secrets.token_hex(8) / safe
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
