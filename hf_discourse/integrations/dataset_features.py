"""The type of a `datasets.Dataset` that has been parsed."""

from datasets import Features, List, Value

_SPANS, _TEXT, _SCORE = List(List(Value("int64"))), Value("string"), Value("float64")
_RELATION = {
    **{"type": _TEXT, "connective": _SPANS, "arg1": _SPANS, "arg2": _SPANS},
    **{"senses": List(_TEXT), "score": _SCORE, "level3": _TEXT, "connective_score": _SCORE},
}


def with_relations(features: Features, column: str = "relations") -> Features:
    """A dataset's features and a column of the record's `relations`, for `Dataset.map`."""
    return Features({**features, column: List(_RELATION)})
