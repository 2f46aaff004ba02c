"""The split that a file's or a folder's name gives."""

from pathlib import Path

import regex

from hf_discourse.storage.streams import is_gzipped

SPLIT_NAMES = ("train", "dev", "test", "test2")
_SPELLINGS = {
    "train": regex.compile(r"(train|training|trn)(set|data)?[0-9]*"),
    "dev": regex.compile(r"(dev|devel|development|val|valid|validation)(set|data)?[0-9]*"),
    "test2": regex.compile("test2"),
    "test": regex.compile(r"(test|testing|tst)(set|data)?[0-9]*"),
}
_AFTERWORD = regex.compile(r"v?[0-9]+|of|set|data|split|part|gold|final|copy")


def split_named(name: str) -> str | None:
    """By its last word, less numbers and the like, or else by its first. `name` has no suffix."""
    words = regex.findall(r"[^\W_]+", name.replace("İ", "i").lower())
    while len(words) > 1 and _AFTERWORD.fullmatch(words[-1]):
        words.pop()
    ends = words[-1:] + words[:1]
    return next(
        (s for word in ends for s, rule in _SPELLINGS.items() if rule.fullmatch(word)), None
    )


def file_split(file: Path) -> str | None:
    return split_named(Path(file.stem).stem if is_gzipped(file) else file.stem)
