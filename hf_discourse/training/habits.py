"""What a model's settings record of its corpora's habits."""

from collections import defaultdict
from collections.abc import Sequence

from hf_discourse.core.document import Document
from hf_discourse.core.spans import hull
from hf_discourse.storage.model_settings import Settings
from hf_discourse.text.han_words import han_connectives

# Fewer arguments than this over a paragraph break are slips, and not a convention's habit.
_CROSSING_SHARE, _CROSSING_COUNT = 0.005, 10


def learn_habits(settings: Settings, documents: Sequence[Document]) -> None:
    settings.han_connectives = sorted({*settings.han_connectives, *han_connectives(documents)})
    crossing: dict[str, list[bool]] = defaultdict(list)
    for document in documents:
        name = settings.conventions[settings.convention_index(document.convention)]
        crossing[name] += (
            any("\n\n" in document.text[slice(*hull(arg))] for arg in (r.arg1, r.arg2) if arg)
            for r in document.relations
        )
    settings.crossing_conventions = [
        name
        for name in settings.conventions
        if name in settings.crossing_conventions
        or sum(crossing[name]) >= max(_CROSSING_COUNT, _CROSSING_SHARE * len(crossing[name]))
    ]
