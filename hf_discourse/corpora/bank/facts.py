"""What a dataset card says of the bank: its agreement, and whose texts it holds."""

from collections.abc import Collection
from typing import Any

from hf_discourse.corpora.bank.origins import BANK_ORIGINS, CREDITS
from hf_discourse.corpora.bank.records import LABELS
from hf_discourse.corpora.sources import REPOSITORIES, source_files
from hf_discourse.storage.files import read_json

AGREEMENT = LABELS / "agreement.json"


def bank_facts(corpora: Collection[str]) -> dict[str, Any] | None:
    """None if no corpus among these is the bank's."""
    if not (names := [name for name in corpora if name in BANK_ORIGINS]):
        return None
    files = [file for name in names for file in source_files(name)]
    sources = [
        dict(zip(("title", "credit", "license"), CREDITS[folder], strict=True))
        | {"url": "https://github.com/{}/tree/{}".format(*REPOSITORIES[folder])}
        for folder in sorted({file.folder for file in files})
    ]
    stories = sorted(file.path for file in files if file.folder == "global-asp")
    return {"agreement": read_json(AGREEMENT), "sources": sources, "stories": stories}
