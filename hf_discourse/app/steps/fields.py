"""The fields by which a study's texts can be chosen and grouped."""

from collections import defaultdict

from hf_discourse.app.workbench import Workbench
from hf_discourse.exploring.sources import DOCUMENT


def fields_of(bench: Workbench) -> dict[str, list[str]]:
    """Each with its values."""

    def gathered() -> dict[str, list[str]]:
        values: dict[str, set[str]] = defaultdict(set)
        for entry in bench.study.parsed.values():
            for name, value in entry.fields.items():
                if name in entry.document.meta and name != DOCUMENT and "=" not in name:
                    values[name].add(value)
        return {name: sorted(seen) for name, seen in values.items()}

    return bench.remembered("fields", None, gathered)
