"""The answer to `search`: printed lines, a table file or a page."""

import json
import shutil
import sys
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from hf_discourse.exploring.concordance import Hit, Search, ranks_of
from hf_discourse.exploring.output import MOST_PAGE_ROWS, one_line, tell, width_of, write_page
from hf_discourse.exploring.provenance import provenance
from hf_discourse.exploring.sources import Sources, field_text
from hf_discourse.formats.pages.rendering import direction, short_names
from hf_discourse.formats.tables.writing import write_table

COLUMNS = Hit._fields[: Hit._fields.index("meta")]
_CONNECTIVE_WIDTH = 14


def write_hits(
    search: Search, sources: Sources, kind: str, target: Path | None, brief: bool
) -> None:
    hits = search.hits(sources)
    if target is None:
        _print_hits(hits, brief)
        print(*map(one_line, _notes(search)), sep="\n")
        return
    notes = []
    if kind == "html":
        shown = list(islice(hits, MOST_PAGE_ROWS))
        if deque(hits, maxlen=1):
            notes.append(f"The page holds the first {len(shown):,}; use --sample, or a table file.")
        caution = provenance(search.statuses)
        ways = [direction(hit.before + hit.first_part + hit.after) for hit in shown]
        write_page(
            target,
            "search",
            title=f"Concordance of {sources.title}",
            caution=caution,
            notes=[note for note in _notes(search) if note != caution] + notes,
            lines=zip(shown, ways, ranks_of(shown), strict=True),
            right_to_left=2 * ways.count("rtl") > len(ways),
            names=short_names(hit.document for hit in shown),
            about=_about,
        )
    else:
        write_table(target, COLUMNS, map(_row, hits))
    tell(target, _notes(search) + notes)


def _notes(search: Search) -> list[str]:
    total = search.statuses.total()
    found = f"{total:,} relation{'s' * (total != 1)} found."
    if search.sample and search.sample < total:
        found += f" This is a random sample of {search.sample:,}, with seed {search.seed}."
    texts = {"Arg1": search.arg1, "Arg2": search.arg2, "An argument": search.either}
    said = [f"{name} holds {json.dumps(t, ensure_ascii=False)}." for name, t in texts.items() if t]
    return list(filter(None, (found, search.filters.note, *said, provenance(search.statuses))))


def _row(hit: Hit) -> dict[str, Any]:
    row = dict(zip(COLUMNS, hit, strict=False))
    row["before"], row["after"] = hit.before.strip(), hit.after.strip()
    for key, value in hit.meta.items():
        while key in row:
            key = f"meta.{key}"
        row[key] = value
    return row


def _about(hit: Hit) -> list[str]:
    return [f"{key}: {field_text(value)[:80]}" for key, value in hit.meta.items()]


def _print_hits(hits: Iterator[Hit], brief: bool) -> None:
    """Connectives stand in one column, with the rest of each relation under its line."""
    columns = shutil.get_terminal_size((120, 0)).columns
    side = max(12, (columns - _CONNECTIVE_WIDTH - 6) // 2)
    meta, about = None, ""
    for hit in hits:
        backwards, left = _fitted(one_line(hit.before).strip()[::-1], side)
        middle = f"[{one_line(hit.connective)}]" if hit.connective else "‖"
        after, _ = _fitted(one_line(hit.after).strip(), side)
        right = _CONNECTIVE_WIDTH - width_of(middle)
        lines = f"{' ' * left}{backwards[::-1]}  {middle}{' ' * right}  {after}\n"
        if not brief:
            if hit.meta is not meta:
                meta, about = hit.meta, "".join(f" · {each}" for each in _about(hit))
            score = hit.status if hit.score is None else f"score {hit.score:.2f}"
            facts = " · ".join(filter(None, (hit.type, hit.sense, score, hit.document)))
            lines += f"    {one_line(facts + about)}\n"
            if hit.arg2:
                lines += f"    Arg1: {one_line(hit.arg1) or '(not in the text)'}\n"
                lines += f"    Arg2: {one_line(hit.arg2)}\n"
            lines += "\n"
        sys.stdout.write(lines)


def _fitted(text: str, width: int) -> tuple[str, int]:
    """Drops words from the end, or characters where there are no spaces. Gives the width left."""
    while (used := width_of(text)) > width:
        kept = text[: len(text) * (width - 1) // used]
        words = kept.rpartition(" ")[0]
        text = (words if 2 * len(words) > len(kept) else kept) + "…"
    return text, width - used
