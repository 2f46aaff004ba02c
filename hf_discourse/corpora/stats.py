"""Counts of what a corpus holds, and of what was left out of it."""

from collections import Counter
from dataclasses import asdict
from typing import Any, TextIO

from hf_discourse.core.document import TYPES
from hf_discourse.corpora.corpus import Corpus
from hf_discourse.errors import printable
from hf_discourse.formats.terminal import console_on, print_table

UNTYPED = "Untyped"


def split_counts(corpus: Corpus) -> dict[str, dict[str, int]]:
    counts = {}
    for split, documents in corpus.splits.items():
        types = Counter(relation.type for d in documents for relation in d.all_relations)
        counts[split] = {"Documents": len(documents)} | {name: types[name] for name in TYPES}
        counts[split][UNTYPED] = types[None]
    return counts


def describe(corpus: Corpus) -> dict[str, Any]:
    def notes(left_out: bool) -> list[dict[str, str]]:
        chosen = (asdict(note) for note in corpus.notes if note.left_out == left_out)
        return [{"place": note["place"], "reason": note["reason"]} for note in chosen]

    return {"splits": split_counts(corpus), "left_out": notes(True), "incomplete": notes(False)}


def print_stats(corpora: list[Corpus], stream: TextIO) -> None:
    """The notes come first, so that the counts are still on the screen at the end."""
    for note in (note for corpus in corpora for note in corpus.notes):
        outcome = "left out" if note.left_out else "kept" if note.whole else "kept in part"
        print(printable(f"{note.place}: {outcome}: {note.reason}"), file=stream)
    counts = [(c.name, split, row) for c in corpora for split, row in split_counts(c).items()]
    columns = ["Documents", *TYPES] + [UNTYPED] * any(row[UNTYPED] for *_, row in counts)
    rows = [(name, split, *(row[column] for column in columns)) for name, split, row in counts]
    console = console_on(stream)
    console.width = max(console.width, 110)  # a folded number is worse than a long line
    print_table(console, ("Corpus", "Split", *columns), rows)
