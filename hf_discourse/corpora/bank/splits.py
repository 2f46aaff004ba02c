"""The split that a source's text belongs to, whether or not it is labelled."""

import zlib
from pathlib import Path

_GUIDE_SPLITS = {"finding-users": "test", "getting-paid": "test", "building-community": "dev"}
_FIRST_NTREX_TEST = 100


def split_of(source: str, file: str, part: str) -> str:
    """It depends only on what translations of a document share."""
    name = Path(file).stem
    if source == "ntrex":
        return (
            "test" if int(part) >= _FIRST_NTREX_TEST else "dev" if int(part) % 9 == 4 else "train"
        )
    if source == "opensource-guide":
        return _GUIDE_SPLITS.get(name, "train")
    return split_by_hash({"global-asp": name[:4], "xquad": part}.get(source, name + part))


def split_by_hash(key: str) -> str:
    return {0: "test", 1: "dev"}.get(zlib.crc32(key.encode()) % 10, "train")
