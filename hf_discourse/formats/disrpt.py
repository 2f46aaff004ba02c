"""Documents from a DISRPT token file and the `.rels` file beside it."""

import glob
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from hf_discourse.core.document import SENSELESS_TYPES, SIGNALLED_TYPES, Document, Relation
from hf_discourse.core.senses import to_pdtb_senses
from hf_discourse.core.spans import Span, Spans, hull, overlap, subtract, trim
from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats.disrpt_rels import RelsRow, read_rels
from hf_discourse.formats.notes import Note
from hf_discourse.formats.token_files import TokenDocument, read_token_file, tagged_runs

TOKEN_SUFFIXES = (".conllu", ".tok")
MASKED = "text is masked"
HOW_TO_RESTORE = (
    "every word is masked with underscores; restore the text from your licensed copy with "
    "DISRPT's utils/process_underscores script"
)
_NEAR = 3  # tokens between a connective and its Arg2: room for punctuation and a modifier


def companions(path: Path, suffixes: Sequence[str] = (*TOKEN_SUFFIXES, ".rels")) -> list[Path]:
    """The files of the same name, in the order of their suffixes, which may be in any case."""
    beside = sorted(path.parent.glob(f"{glob.escape(path.stem)}.*"))
    same = [file for file in beside if file.stem == path.stem and file.is_file()]
    return [file for suffix in suffixes for file in same if file.suffix.lower() == suffix]


def token_file_for(path: Path) -> Path:
    """The file that holds the tokens of a DISRPT file; `.conllu` has the better spacing."""
    if path.suffix.lower() != ".rels":
        return path
    if found := companions(path, TOKEN_SUFFIXES):
        return found[0]
    raise DiscourseError(f"{path}: needs the .conllu or .tok file of the same name beside it")


def read_documents(path: Path, notes: list[Note], encoding: str = "utf-8") -> list[Document]:
    token_file = token_file_for(path)
    sources = read_token_file(token_file, encoding)
    rels_file = next(iter(companions(path, [".rels"])), path.with_suffix(".rels"))
    rows = read_rels(rels_file, encoding) if rels_file.is_file() else []
    # An excerpt of a corpus can have relations of documents that it has no tokens of.
    known = {source.id for source in sources}
    strays = [row for row in rows if row.columns["doc"] not in known]
    notes += [
        Note(f"{rels_file}:{r.line}", "its document is not in the token file") for r in strays
    ]
    rows = [row for row in rows if row.columns["doc"] in known]
    for row in rows:
        if not (row.arg1 and row.arg2):
            notes.append(Note(f"{rels_file}:{row.line}", "a unit has no tokens"))
        elif row.overlaps:
            notes.append(Note(f"{rels_file}:{row.line}", "its token ranges overlap", False))
    rows = [row for row in rows if row.arg1 and row.arg2]
    grouped = rows_by_document(rows, sources, rels_file)
    layers = {"arguments", "senses"} if rows else set()
    if any(source.has_tag_keys for source in sources):
        layers.add("connectives")
    if any(row.type not in (None, "Hypophora") for row in rows):
        layers.add("types")
    documents = []
    for source in sources:
        if source.masked:
            notes.append(Note(f"{token_file}:{source.line}", MASKED))
        elif source.tokens:
            relations = link_relations(source, grouped[source.id])
            documents.append(Document(source.id, source.natural[0], relations, frozenset(layers)))
    return documents


def rows_by_document(
    rows: Sequence[RelsRow], sources: Sequence[TokenDocument], path: Path
) -> dict[str, list[RelsRow]]:
    lengths = {source.id: len(source.tokens) for source in sources}
    grouped = defaultdict(list)
    for row in rows:
        name = row.columns["doc"]
        if name not in lengths:
            raise error_at(path, row.line, f"the token file has no document {name!r}")
        if (last := max((end for _, end in row.arg1 + row.arg2), default=0)) > lengths[name]:
            problem = f"token {last} is past the end of {name}, which has {lengths[name]} tokens"
            raise error_at(path, row.line, problem)
        grouped[name].append(row)
    return grouped


def link_relations(source: TokenDocument, rows: Sequence[RelsRow]) -> tuple[Relation, ...]:
    """One relation a row, in order, then one for each tagged connective that no row took."""
    text, token_spans = source.natural

    def characters(ranges: Spans) -> Spans:
        return trim(text, ((token_spans[a][0], token_spans[b - 1][1]) for a, b in ranges))

    runs = tagged_runs(token.tag for token in source.tokens)
    linked = _link_connectives(rows, runs)
    relations = []
    for index, row in enumerate(rows):
        connective = (linked[index],) if index in linked else ()
        # Some corpora count the connective into a unit; PDTB arguments leave it out.
        arg1, arg2 = (subtract(unit, connective) or unit for unit in (row.arg1, row.arg2))
        relations.append(
            Relation(
                row.type,
                characters(connective),
                characters(arg1),
                characters(arg2),
                () if row.type in SENSELESS_TYPES else to_pdtb_senses(row.labels),
                source_senses=row.labels,
            )
        )
    unlinked = sorted(set(runs) - set(linked.values()))
    return (*relations, *(Relation(None, characters((run,))) for run in unlinked))


def _link_connectives(rows: Sequence[RelsRow], runs: Sequence[Span]) -> dict[int, Span]:
    """DISRPT does not say which connective a row has: take the free one nearest to its Arg2."""
    candidates = []
    for index, row in enumerate(rows):
        if row.type not in (None, *SIGNALLED_TYPES) or not row.arg2:
            continue
        start, end = hull(row.arg2)
        size = sum(b - a for a, b in row.arg1 + row.arg2)
        first = bisect_left(runs, start - _NEAR, key=lambda run: run[1])
        for run in runs[first : bisect_left(runs, end + _NEAR, key=lambda run: run[0])]:
            if overlap((run,), row.arg1):
                continue
            from_start = max(start - run[1], run[0] - start, 0)
            from_end = max(end - run[1], run[0] - end, 0) + _NEAR
            candidates.append((min(from_start, from_end), size, index, run))
    linked: dict[int, Span] = {}
    owners: dict[Span, RelsRow] = {}
    for _, _, index, run in sorted(candidates):
        row = rows[index]
        owner = owners.get(run, row)
        if index not in linked and (owner.arg1, owner.arg2) == (row.arg1, row.arg2):
            linked[index], owners[run] = run, row
    return linked
