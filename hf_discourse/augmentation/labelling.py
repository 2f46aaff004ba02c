"""From parallel text to a corpus folder."""

import shutil
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from hf_discourse.augmentation.bitext import Bitext, Side
from hf_discourse.augmentation.evidence import Linker, Tagger
from hf_discourse.augmentation.parallel import Block, ParallelText
from hf_discourse.augmentation.settings import ALIGNER, Rules
from hf_discourse.augmentation.tagging import Selector, TaggedPair, join_sentences, word_tags
from hf_discourse.augmentation.transfer import Transfer
from hf_discourse.core.document import Document, signal_type
from hf_discourse.core.progress import progress_bar
from hf_discourse.corpora.corpus import DESCRIPTION, Origin
from hf_discourse.errors import DiscourseError, printable
from hf_discourse.formats.jsonl import write_documents
from hf_discourse.formats.lexicon import Lexicon
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.storage.files import check_new_folder, staged_folder, write_json

_LINES_NAMED = 5  # on the terminal, for each reason


@dataclass(frozen=True)
class Augmentation:
    text: ParallelText
    source_models: Sequence[ModelChoice]
    target_models: Sequence[ModelChoice]
    rules: Rules
    origin: Origin = field(default_factory=lambda: Origin("Synthetic corpus"))
    """That of the target text."""
    aligner: str = ALIGNER


def tagged_phrases(documents: Sequence[Document]) -> Lexicon:
    signalled = ((d, r) for d in documents for r in d.relations if signal_type(r))
    return Lexicon.of(d.text[start:end] for d, r in signalled for start, end in r.connective)


def augment(
    plan: Augmentation, folder: Path, work_dir: Path | None = None, quiet: bool = False
) -> dict[str, Any]:
    """Write the corpus, and return its description. A `work_dir` is kept for other jobs."""
    check_new_folder(folder)
    work = work_dir or folder.resolve().with_name(f".{folder.resolve().name}.work")
    if work.resolve().is_relative_to(folder.resolve()):
        raise DiscourseError(f"{work} lies inside the output folder; choose another --work-dir")
    labelling = _Labelling(plan, plan.text.check(), work)
    with staged_folder(folder) as draft:
        with (draft / "train.jsonl").open("w", encoding="utf-8", newline="") as stream:
            write_documents(labelling.documents(quiet), stream)
        description = labelling.description()
        if not description["kept"]["sentences"]:
            print_counts(description)
            raise DiscourseError("no sentence was kept; lower --threshold, or use another --method")
        write_json(draft / DESCRIPTION, description)
    if not work_dir:
        shutil.rmtree(work, ignore_errors=True)
    return description


def print_counts(description: dict[str, Any]) -> None:
    for reason, lines in description["skipped_lines"].items():
        shown = ", ".join(map(str, lines[:_LINES_NAMED])) + ", …" * (len(lines) > _LINES_NAMED)
        print(f"{len(lines)} skipped, {reason}: line {shown}", file=sys.stderr)
    for stage, counts in description["counts"].items():
        print(printable(stage), file=sys.stderr)
        for verdict, count in counts.items():
            print(f"{count:>9}  {verdict}", file=sys.stderr)


class _Labelling:
    def __init__(self, plan: Augmentation, lines: int, work: Path) -> None:
        self._plan, self._lines = plan, lines
        models = (*plan.source_models, *plan.target_models)
        taggers = {choice: Tagger(choice, work) for choice in dict.fromkeys(models)}
        self._source = [taggers[choice] for choice in plan.source_models]
        self._target = [taggers[choice] for choice in plan.target_models]
        self._linker = Linker(plan.aligner, models[0].placement.device, work)
        self._selector = Selector(plan.rules)
        self._counts = self._selector.counts
        self._skipped: dict[str, list[int]] = defaultdict(list)
        self._kept = Counter(sentences=0, relations=0)

    def documents(self, quiet: bool) -> Iterator[Document]:
        label = self._transfer if self._plan.rules.method == "transfer" else self._tag
        with progress_bar("Labelling", "line", self._lines, quiet) as bar:
            done = 0
            for block in self._plan.text.blocks(self._lines, self._skip):
                for document in label(block):
                    self._kept["relations"] += len(document.relations)
                    yield document
                bar.update(block.pairs[-1].line - done)
                done = block.pairs[-1].line

    def description(self) -> dict[str, Any]:
        plan, rules = self._plan, self._plan.rules
        remark = f"Model-labelled across parallel text, by the {rules.method} method."
        return {
            "origin": asdict(replace(plan.origin, remark=remark)),
            "method": rules.method,
            "threshold": None if plan.text.alignments else rules.least_score,
            "no_punctuation": rules.no_punctuation,
            "drop_lost": rules.drop_lost,
            "aligner": None if plan.text.alignments else plan.aligner,
            "source_models": [choice.name for choice in plan.source_models],
            "target_models": [choice.name for choice in plan.target_models],
            "lines": self._lines,
            "skipped_lines": dict(self._skipped),
            "counts": {stage: dict(sorted(c.items())) for stage, c in self._counts.items()},
            "kept": dict(self._kept),
        }

    def _skip(self, line: int, reason: str) -> None:
        self._skipped[reason].append(line)

    def _tag(self, block: Block) -> Iterator[Document]:
        sources, targets = (
            [tagger.parse([sentence.text for sentence in side], True) for tagger in taggers]
            for taggers, side in (
                (self._source, [pair.source for pair in block.pairs]),
                (self._target, [pair.target for pair in block.pairs]),
            )
        )
        kept = []
        for row, alignment in enumerate(self._linker.align(block)):
            pair = block.pairs[row]
            if alignment is None:
                self._skip(pair.line, "too long for the aligner")
                continue
            source = [word_tags(pair.source, parses[row]) for parses in sources]
            target = [word_tags(pair.target, parses[row]) for parses in targets]
            if tags := self._selector.select(TaggedPair(pair.target, source, target, *alignment)):
                kept.append((pair.target, tags))
        self._kept["sentences"] += len(kept)
        if kept:
            yield join_sentences(block.id, kept)

    def _transfer(self, block: Block) -> Iterator[Document]:
        """Without document ids, nothing says that a line continues the one before it."""
        runs: list[list[Any]] = [[]]
        for pair, alignment in zip(block.pairs, self._linker.align(block), strict=True):
            if alignment is None:
                self._skip(pair.line, "too long for the aligner")
            else:
                is_sound = alignment[1] >= self._plan.rules.least_score
                verdict = (
                    "kept" if is_sound else "kept, without its links: score below the threshold"
                )
                self._counts["transfer, sentences"][verdict] += 1
                runs[-1].append((pair, alignment[0] if is_sound else []))
            if alignment is None or not self._plan.text.document_ids:
                runs.append([])
        if not (runs := [run for run in runs if run]):
            return
        bitexts = [
            Bitext.of(
                Side([pair.source for pair, _ in run]),
                Side([pair.target for pair, _ in run]),
                [links for _, links in run],
            )
            for run in runs
        ]
        sources = [tagger.parse([b.source.text for b in bitexts], False) for tagger in self._source]
        targets = [tagger.parse([b.target.text for b in bitexts], False) for tagger in self._target]
        for row, (run, bitext) in enumerate(zip(runs, bitexts, strict=True)):
            self._kept["sentences"] += len(run)
            yield Transfer(bitext, self._plan.rules, self._counts["transfer, relations"]).run(
                f"{block.id.rpartition(':')[0]}:{run[0][0].line}",
                [parses[row] for parses in sources],
                [parses[row] for parses in targets],
            )
