"""Scoring one DISRPT file against another, as the shared task's scorer does."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from hf_discourse.core.spans import Span
from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.evaluation.metrics import prf
from hf_discourse.formats.disrpt import HOW_TO_RESTORE
from hf_discourse.formats.disrpt_rels import read_rels
from hf_discourse.formats.notes import is_masked
from hf_discourse.formats.token_files import read_token_file

_SAME_FILE = "predictions must follow the gold file line by line"


def score_files(gold: Path, predicted: Path, encoding: str = "utf-8") -> dict[str, Any]:
    """Documents that were masked when the predictions were made are left out, and counted."""
    score = _score_rels if gold.suffix == ".rels" else _score_tags
    return score(gold, predicted, encoding)


def _score_tags(gold: Path, predicted: Path, encoding: str) -> dict[str, Any]:
    files = read_token_file(gold, encoding), read_token_file(predicted, encoding)
    ours, theirs = ([(t, m) for d in file for m in [d.masked] for t in d.tokens] for file in files)
    for (token, hidden), (other, masked) in zip(ours, theirs, strict=False):
        if token.form != other.form and not (hidden or masked):
            problem = f"has {other.form!r} where {gold}:{token.line} has {token.form!r}"
            raise error_at(predicted, other.line, f"{problem}; {_SAME_FILE}")
    if len(ours) != len(theirs):
        raise DiscourseError(f"{predicted}: has {len(theirs)} tokens, and {gold} has {len(ours)}")
    kept = [index for index, (_, masked) in enumerate(theirs) if not masked]
    if not kept:
        raise DiscourseError(f"{predicted}: {HOW_TO_RESTORE}")
    if not any(document.has_tag_keys for document in files[0]):
        raise DiscourseError(f"{gold}: has no connective tags in its last column")
    wanted, found = (_spans([side[index][0].tag for index in kept]) for side in (ours, theirs))
    report = prf(len(wanted & found), len(found), len(wanted))
    return report | {"masked_documents": sum(document.masked for document in files[1])}


def _spans(tags: Sequence[str]) -> set[Span]:
    """First and last tokens. As in DISRPT's scorer, a stray I spoils the next one-token span."""
    spans = set()
    first = last = None
    for index, tag in enumerate([*tags, "O"]):
        if tag == "I":
            last = index
            continue
        if first is not None:
            spans.add((first, first if last is None else last))
            last = None
        first = index if tag == "B" else None
    return spans


def _score_rels(gold: Path, predicted: Path, encoding: str) -> dict[str, Any]:
    ours, theirs = read_rels(gold, encoding), read_rels(predicted, encoding)
    texts: dict[str, str] = {}
    for row, other in zip_longest(ours, theirs):
        if row is None or other is None:
            raise DiscourseError(f"{predicted}: has {len(theirs)} rows, and {gold} has {len(ours)}")
        if any(
            row.columns[key] != other.columns[key] for key in ("doc", "unit1_toks", "unit2_toks")
        ):
            problem = f"has other units than {gold}:{row.line}"
            raise error_at(predicted, other.line, f"{problem}; {_SAME_FILE}")
        name = other.columns["doc"]
        texts[name] = texts.get(name, "") + other.columns.get("unit1_txt", "")
    masked = {name for name, text in texts.items() if is_masked(text)}
    right = [
        row.columns["label"].lower() == other.columns["label"].lower()
        for row, other in zip(ours, theirs, strict=True)
        if other.columns["doc"] not in masked
    ]
    if not right:
        raise DiscourseError(f"{predicted}: {HOW_TO_RESTORE if masked else 'has no rows'}")
    report = prf(sum(right), len(right), len(right))
    return report | {"accuracy": report["precision"], "masked_documents": len(masked)}
