"""The fields by which a study's texts can be chosen and grouped."""

from hf_discourse.app.workbench import Workbench
from hf_discourse.exploring.sources import DOCUMENT, NO_VALUE


def fields_of(bench: Workbench) -> dict[str, list[str]]:
    """Each with its values."""

    def gathered() -> dict[str, list[str]]:
        entries = bench.study.parsed.values()
        names = dict.fromkeys(name for entry in entries for name in entry.document.meta)
        return {
            name: sorted({entry.fields.get(name, NO_VALUE) for entry in entries})
            for name in names
            if name != DOCUMENT and "=" not in name
        }

    return bench.remembered("fields", None, gathered)
