"""A card's metadata in the forms that the Hub accepts."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from hf_discourse.storage.files import write_text
from hf_discourse.storage.model_files import LICENSE

_NAMES = """
    arabic:ar chinese:zh czech:cs dutch:nl english:en french:fr german:de greek:el hindi:hi
    indonesian:id italian:it japanese:ja korean:ko mandarin:zh persian:fa polish:pl portuguese:pt
    russian:ru spanish:es swedish:sv thai:th turkish:tr türkçe:tr ukrainian:uk 中文:zh
"""
_CODES = dict(pair.split(":") for pair in _NAMES.split())


def language_codes(languages: Iterable[str | None]) -> list[str]:
    """Bare ISO codes: `zh-CN` is `zh` and `Turkish` is `tr`. An unknown name is left out."""
    names = (re.split("[-_ ]", name.strip().lower())[0] for name in languages if name)
    codes = (_CODES.get(name, name) for name in names)
    return list(dict.fromkeys(c for c in codes if re.fullmatch("[a-z]{2,3}|multilingual", c)))


def slug(name: str) -> str:
    bare = unicodedata.normalize("NFKD", name.replace("ı", "i")).encode("ascii", "ignore").decode()
    return re.sub(r"[^\w.-]+", "-", bare).strip("._-") or "corpus"


def license_keys(license: str, name: str) -> dict[str, str]:
    own = {"license_name": name, "license_link": LICENSE} if license == "other" else {}
    return {"license": license, **own}


def write_terms(folder: Path, corpora: Mapping[str, Mapping[str, Any]]) -> None:
    """The file that a card links to when no standard licence covers its corpora."""
    lines = ["No standard licence covers this work. The terms of each of its sources apply.", ""]
    for origin in corpora.values():
        terms = f"licence: {origin['license'] or 'not declared'}"
        parts = (origin["title"], origin.get("credit"), origin.get("url"), terms)
        lines.append("- " + " ".join("; ".join(filter(None, parts)).split()))
    write_text(folder / LICENSE, "\n".join(lines) + "\n")
