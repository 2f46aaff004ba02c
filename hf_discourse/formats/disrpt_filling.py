"""Changing one column of a DISRPT file, and no other byte."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import regex

from hf_discourse.core.document import Relation
from hf_discourse.core.older_senses import to_conll
from hf_discourse.core.senses import CDTB_SENSES, LEVEL1, LEVEL2, level1
from hf_discourse.formats.disrpt_rels import RelsRow
from hf_discourse.formats.token_files import is_tag_key
from hf_discourse.storage.files import BOM

_NEW_TAGS = {"B": "Conn=B-conn", "I": "Conn=I-conn", "O": "Conn=O"}
_OLD_TAGS = {"B": "Seg=B-Conn", "I": "Seg=I-Conn", "O": ""}
_LINE = regex.compile(r"([^\r\n]*)(\r\n|\r|\n|\Z)")

# By the task's mapping_disrpt25.json. A sense that is not listed takes the label of its level 1.
_UNIFIED = {
    "Comparison": "concession",
    "Comparison.Concession": "concession",
    "Comparison.Concession+SpeechAct": "concession",
    "Comparison.Contrast": "contrast",
    "Comparison.Similarity": "mode",
    "Contingency": "condition",
    "Contingency.Cause": "causal",
    "Contingency.Cause+Belief": "explanation",
    "Contingency.Cause+SpeechAct": "explanation",
    "Contingency.Condition": "condition",
    "Contingency.Negative-cause": "causal",
    "Contingency.Purpose": "purpose",
    "Expansion": "elaboration",
    "Expansion.Conjunction": "conjunction",
    "Expansion.Disjunction": "alternation",
    "Expansion.Equivalence": "reformulation",
    "Expansion.Exception": "contrast",
    "Expansion.Manner": "mode",
    "Expansion.Substitution": "contrast",
    "Temporal": "temporal",
    "Hypophora": "query",
}
_CDTB = {sense: label for label, sense in reversed(CDTB_SENSES.items())} | {
    "Comparison": "Contrast",
    "Contingency": "Conditional",
    "Contingency.Cause+Belief": "Causation",
    "Contingency.Cause+SpeechAct": "Causation",
    "Contingency.Negative-cause": "Causation",
    "Hypophora": "Expansion",
}
# The task maps each corpus's own labels, so a sense's label depends on what that corpus calls it.
_UNIFIED_PDTB2 = _UNIFIED | {"Expansion.Level-of-detail": "reformulation"}
_UNIFIED_CDTB = {
    sense: _UNIFIED[CDTB_SENSES[to_conll(sense, None, "zh")]] for sense in (*LEVEL1, *LEVEL2)
} | {"Hypophora": "elaboration"}
# Our models know Progression as Conjunction. These mark it in the training split of Chinese TED.
_PROGRESSIVE = regex.compile("甚至|何[况況]|不[仅僅]如此|^更$")
_PDTB = {sense: sense for sense in (*LEVEL1, *LEVEL2, "Hypophora")}


def fill_tags(text: str, tags: Mapping[int, str]) -> str:
    """Put B, I or O on the numbered lines, in the spelling that the file has."""
    spelling = _OLD_TAGS if regex.search(r"(?i)[\t|]Seg=[BI]-Conn", text) else _NEW_TAGS

    def retag(cell: str, tag: str) -> str:
        keys = [] if cell == "_" else cell.split("|")
        place = next((i for i, key in enumerate(keys) if is_tag_key(key)), len(keys))
        keys[place : place + 1] = [spelling[tag]]
        return "|".join(filter(None, keys)) or "_"

    return _fill(text, 9, tags, retag)


def fill_labels(
    text: str, rows: Sequence[RelsRow], answers: Mapping[int, Relation], name: str = ""
) -> str:
    """Put each numbered line's sense in the `label` column, from the file's own inventory."""
    header = [cell.strip() for cell in text.removeprefix(BOM).lstrip().splitlines()[0].split("\t")]
    used = Counter(row.columns["label"] for row in rows if row.columns["label"] not in ("", "_"))

    def coverage(table: dict[str, str]) -> int:
        labels = {label.lower() for label in table.values()}
        return sum(count for label, count in used.items() if label.lower() in labels)

    unified = _unified_for(rows, name)
    tables = [unified, _PDTB, _CDTB] if "rel_type" in header else [_PDTB, _CDTB, unified]
    table = max(tables, key=coverage)
    lower = bool(used) and all(label.islower() for label in used)

    def label(row: RelsRow, answer: Relation | None) -> str:
        if answer and table is unified and not (row.arg1 and row.arg2):
            return "organization"  # LUNA's Interrupted
        if answer is None or not (answer.senses or answer.type == "Hypophora"):
            return "_"
        sense = "Hypophora" if answer.type == "Hypophora" else answer.senses[0]
        found = table.get(sense) or table[level1(sense)]
        if sense == "Expansion.Conjunction" and _PROGRESSIVE.search(answer.connective_text):
            found = "organization" if table is _UNIFIED_CDTB else found
            found = "Progression" if table is _CDTB else found
        return found.lower() if lower else found

    labels = {row.line: label(row, answers.get(row.line)) for row in rows}
    return _fill(text, header.index("label"), labels, lambda _, new: new)


def _unified_for(rows: Sequence[RelsRow], name: str) -> dict[str, str]:
    """By the inventory of `orig_label`, or by the file's name where that column is blank."""
    own = {label.lower() for row in rows for label in row.labels}
    if ".cdtb" in name or own & {"causation", "progression"}:
        return _UNIFIED_CDTB
    is_pdtb2 = any(label.startswith("expansion.restatement") for label in own)
    return _UNIFIED_PDTB2 if is_pdtb2 or ".luna" in name else _UNIFIED


def _fill(text: str, column: int, values: Mapping[int, str], put: Callable[[str, str], str]) -> str:
    lines = []
    for number, (line, ending) in enumerate(_LINE.findall(text), start=1):
        if number in values:
            cells = line.split("\t")
            old = cells[column].rstrip()
            cells[column] = put(old, values[number]) + cells[column][len(old) :]
            line = "\t".join(cells)
        lines.append(line + ending)
    return "".join(lines)
