"""Where an upload waits. Its own name decides nothing but the last part of that path."""

import re
import secrets
from pathlib import Path, PurePosixPath

from hf_discourse.exploring.clusters import digest

_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f\ud800-\udfff]|[. ]$')
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com.|lpt.|conin\$|conout\$) *(\.|$)")
_LONGEST_NAME = 120  # bytes


def staging_path(folder: Path, name: str) -> Path:
    """Files of one folder stay side by side, since a TEI text may take its header from another."""
    given = PurePosixPath(name)
    short = _UNSAFE.sub("_", given.name).encode()[-_LONGEST_NAME:].decode(errors="ignore")
    safe = "_" * (not short or bool(_WINDOWS_DEVICE.match(short))) + short
    path = folder / f"{digest(str(given.parent)):x}" / safe
    if path.exists():
        path = folder / secrets.token_hex(8) / safe
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
