"""A batch of labelling: the sheet that a reader gets, and the check of what comes back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import regex

from bank_notation import (
    NotationError,
    Numbered,
    leave_out_openers,
    resolve,
)
from hf_discourse.core.document import Relation, text_order
from hf_discourse.core.spans import Span, hull, overlap
from hf_discourse.corpora.bank.extraction import Block
from hf_discourse.corpora.bank.records import WRITTEN, Record, checksum, to_row
from hf_discourse.storage.files import read_json, read_lines, write_json, write_text
from hf_discourse.text.sentences import sentence_starts

_WRITTEN_MARKS = regex.compile(r"( ?¦ ?|⏎|⟦[^⟧]*⟧)")


@dataclass
class Text:
    """A text being labelled. `unlinked` are the sentences that need no relation to the last."""

    record: Record
    sheet: Numbered
    unlinked: set[int]
    relations: list[Relation] = field(default_factory=list)
    asides: list[Span] = field(default_factory=list)
    skipped: bool = False

    def finished(self) -> Record:
        relations = sorted(leave_out_openers(self.relations, self.sheet), key=text_order)
        return self.record | {"relations": [to_row(relation) for relation in relations]}


def write_sheet(folder: Path, passages: Sequence[tuple[Record, list[Block]]]) -> int:
    """Write `sheet.txt` to read and `plan.json` to check against. Returns the sentences' number."""
    lines, plan, number = [], [], 0
    for record, blocks in passages:
        lines.append(f"\n=== {record['genre']}")
        text, sentences, unlinked, last_kind = "", {}, [], "heading"
        for block in blocks:
            text += "\n\n" * bool(text) + block.lead
            if block.kind == "heading":
                lines.append(f"# {block.text}")
            else:
                if (last_kind, block.kind) != ("paragraph", "paragraph"):
                    unlinked.append(number + 1)
                starts = sentence_starts(block.text)
                for start, end in zip(starts, [*starts[1:], len(block.text)], strict=True):
                    number += 1
                    sentences[number] = (len(text) + start, len(text) + end)
                    mark = "" if start else f"¶ ⟦{block.lead}⟧" if block.lead else "¶ "
                    lines.append(f"{number} {mark}{block.text[start:end].strip()}")
            text, last_kind = text + block.text, block.kind
        plan.append({"record": record, "text": text, "sentences": sentences, "unlinked": unlinked})
    write_text(folder / "sheet.txt", "\n".join(lines) + "\n")
    write_json(folder / "plan.json", {"texts": plan})
    return number


def read_plan(folder: Path) -> list[Text]:
    plan = read_json(folder / "plan.json")["texts"] if (folder / "plan.json").is_file() else []
    return [
        Text(
            entry["record"],
            Numbered(entry["text"], {int(n): (a, b) for n, (a, b) in entry["sentences"].items()}),
            set(entry["unlinked"]),
        )
        for entry in plan
    ]


def read_batch(folder: Path, language: str) -> tuple[list[Text], list[str]]:
    """The texts of a folder with the labels in its `labels*.txt`, and every problem found."""
    texts, problems = read_plan(folder), []
    planned = {number: text for text in texts for number in text.sheet.sentences}
    for path in sorted(folder.glob("labels*.txt")):
        for line_number, line in read_lines(path):
            try:
                if line.startswith("="):
                    texts.append(_written(line, language))
                elif line.strip():
                    _add(line.strip(), planned, texts)
            except NotationError as problem:
                problems.append(f"{path.name}:{line_number}: {line.strip()[:90]}  <- {problem}")
    return [text for text in texts if not text.skipped], problems


def _add(line: str, planned: dict[int, Text], texts: list[Text]) -> None:
    number, _, rest = line.partition("|")
    if not number.isdecimal() or not texts or (planned and int(number) not in planned):
        raise NotationError("expected the number of a sentence")
    text = planned[int(number)] if planned else texts[-1]
    if rest == "skip":
        text.skipped = True
    elif rest in ("none", "aside"):
        text.unlinked.add(int(number))
        text.asides += [text.sheet.sentence(int(number))] * (rest == "aside")
    else:
        relation = resolve(line, text.sheet)
        if any(overlap(relation.arg1 + relation.arg2, (span,)) for span in text.asides):
            raise NotationError("an argument holds a sentence that is marked as an aside")
        for other in text.relations:
            _check_not_doubled(relation, other)
        text.relations.append(relation)


def _check_not_doubled(one: Relation, other: Relation) -> None:
    if overlap(one.connective, other.connective):
        raise NotationError("this connective already has a relation")
    same = one.arg1 and (one.arg1, one.arg2) == (other.arg1, other.arg2)
    if not one.connective and not other.connective and (same or one.arg2[0] == other.arg2[0]):
        raise NotationError("this gap already has a relation")
    if one.arg1 == other.arg1 and bool(one.connective) != bool(other.connective):
        signalled, bare = (one, other) if one.connective else (other, one)
        if hull(signalled.connective + signalled.arg2) == hull(bare.arg2) and (
            bare.type != "Hypophora"
        ):
            raise NotationError("a connective bridges this gap, so it gets no second relation")


def _written(line: str, language: str) -> Text:
    """`= genre | text`, where `¦` parts sentences, `⏎` lines, and `⟦ ⟧` holds a heading or name."""
    genre, _, markup = (part.strip() for part in line[1:].partition("|"))
    if not markup:
        raise NotationError("expected = genre | text")
    text, sentences, unlinked = "", dict[int, Span](), {1}
    for index, part in enumerate(_WRITTEN_MARKS.split(markup)):
        if index % 2:
            text += part[1:-1] if "⟦" in part else "\n" if part == "⏎" else " " * (" " in part)
            if "¦" not in part:
                unlinked.add(len(sentences) + 1)
        else:
            if part.strip():
                sentences[len(sentences) + 1] = (len(text), len(text) + len(part))
            text += part
    genre, _, script = genre.partition("/")
    id = f"{language}_{WRITTEN}_{checksum(text)[:8]}"
    record = {
        "id": id,
        # Written texts come in near copies, so they are tested by the checklist instead.
        "split": "train",
        "language": f"{language}-{script}" if script else language,
        "source": WRITTEN,
        "genre": genre,
        "text": text,
    }
    return Text(record, Numbered(text, sentences), unlinked)


def unlinked_sentences(text: Text) -> Iterator[str]:
    """Sentences that no relation links to the text before them."""
    ends = [hull(r.arg1 + r.arg2) if r.arg1 else (-1, hull(r.arg2)[1]) for r in text.relations]
    for number, (start, end) in text.sheet.sentences.items():
        if number not in text.unlinked and not any(a < start < b for a, b in ends):
            opening = text.sheet.text[start:end][:60]
            yield f"sentence {number} has no link to the one before: {opening}"
