"""Whole relations for every sentence: the target's parse, checked and completed by the source's.

Where neither agreement nor confidence settles a word, it is marked as uncertain, and training
leaves it out. Calling it "no connective" would teach the target model its own blind spots.

Two relations match if their connectives are linked, if 70% of their arguments' links agree, or if
they join the same two lines. One that both sides find is kept, with the source's sense. One that
only the target finds needs a score of 0.5. One that only the source finds is carried across if it
joins whole lines, or if a candidate stands where its connective should.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from hf_discourse.augmentation.bitext import Bitext
from hf_discourse.augmentation.settings import Rules
from hf_discourse.core.document import LAYERS, Document, Relation, text_order
from hf_discourse.core.spans import Span, Spans, hull, overlap, subtract, trim

_SAME_ARGUMENT = 0.7  # of the links, which are noisy even between equal stretches
_CONFIDENT = 0.5  # a score is the product of a relation's probabilities


class Transfer:
    """One block's work. Spans of `source` relations are in the source text, and all others not."""

    def __init__(self, bitext: Bitext, rules: Rules, counts: Counter[str]) -> None:
        self._bitext, self._target = bitext, bitext.target
        self._rules, self._counts = rules, counts
        self._kept: list[Relation] = []
        self._uncertain: list[Span] = []

    def run(self, id: str, sources: Sequence[Document], targets: Sequence[Document]) -> Document:
        """Each side has one parse a model. The first speaks, and the others can only veto."""
        source, target = _unanimous(sources), _unanimous(targets)
        for relation in {r for parse in targets for r in parse.all_relations}:
            if _anchor(relation) not in map(_anchor, target):
                self._uncertain += _anchor(relation)
        unmatched = list(source)
        for relation in sorted(target, key=lambda r: -(r.score or 0)):
            if match := self._counterpart(relation, unmatched):
                unmatched.remove(match)
            self._confirm(relation, match)
        for relation in unmatched:
            self._complete(relation)
        for relation in sources[0].unattached:
            linked = self._bitext.project(relation.connective)
            self._uncertain += (self._target.words[word] for word in linked)
        unscored = (replace(r, score=None, connective_score=None) for r in self._kept)
        kept = tuple(sorted(unscored, key=text_order))
        settled = tuple(span for relation in kept for span in _anchor(relation))
        uncertain = subtract(tuple(sorted(set(self._uncertain))), settled)
        layers = LAYERS & sources[0].layers & targets[0].layers
        return Document(id, self._target.text, kept, layers, uncertain)

    def _counterpart(self, relation: Relation, source: list[Relation]) -> Relation | None:
        """The source relation with a linked connective, the same arguments or the same seam."""
        words, seam = self._target.words_in(relation.connective), self._seam(relation, False)

        def rank(other: Relation) -> tuple[bool, bool, bool]:
            return (
                bool(words and words & self._bitext.project(other.connective)),
                self._same_arguments(other, relation),
                seam is not None and seam == self._seam(other, True),
            )

        best = max(source, key=rank, default=None)
        return best if best and any(rank(best)) else None

    def _confirm(self, relation: Relation, source: Relation | None) -> None:
        kind = "connective" if relation.connective else "relation without a connective"
        confident = (relation.score or 0) >= _CONFIDENT
        if source is None:
            if confident:
                self._keep(relation, f"{kind}, in the target alone")
            else:
                self._doubt(_anchor(relation), f"{kind}, in the target alone")
            return
        if not relation.connective and self._place(source, leaving=relation):
            return
        is_aligned = self._same_arguments(source, relation)
        # A level 3 says which argument plays which part, so it comes with the arguments.
        origin = source if is_aligned else relation
        if source.connective and not relation.connective:
            relation = replace(relation, type="Implicit", senses=source.senses)
        elif bool(source.connective) == bool(relation.connective):
            type = relation.type if relation.connective else source.type
            relation = replace(relation, type=type, senses=source.senses)
        if not is_aligned:
            if lines := self._whole_lines(source):
                relation = _with_arguments(relation, *lines, self._target.text)
                origin = source
            elif not confident and relation.connective:
                relation = replace(relation, arg1=(), arg2=())
            elif not confident:
                self._doubt(_anchor(relation), f"{kind}, with other arguments")
                return
        level3 = origin.level3 if relation.arg1 and origin.senses == relation.senses else None
        self._keep(replace(relation, level3=level3), f"{kind}, on both sides")

    def _complete(self, source: Relation) -> None:
        """A relation that the target's model did not find."""
        if self._place(source):
            return
        seam, lines = self._seam(source, True), self._whole_lines(source)
        is_free = seam is not None and all(self._seam(r, False) != seam for r in self._kept)
        if lines and is_free and not source.connective:
            relation = Relation(source.type, (), *lines, source.senses, level3=source.level3)
            self._keep(relation, "relation without a connective, carried across")
            return
        # It may be there under any of these words.
        words = self._bitext.project(source.connective) | self._edges(source)
        if seam is not None:
            words |= set(sorted(self._target.words_in((self._target.lines[seam],)))[:1])
        self._doubt(tuple(self._target.words[word] for word in words), "in the source alone")

    def _place(self, source: Relation, leaving: Relation | None = None) -> bool:
        """Tag a candidate that is linked to a source connective, or stands where it would."""
        if source.type != "Explicit" or not source.connective:
            return False
        target = self._target
        words = target.line_words[self._bitext.source.line_of(source.connective[0][0])]
        spelt = [target.text[slice(*target.words[word])] for word in words]
        runs = [words[run.start : run.stop] for run in self._rules.candidates.find(spelt)]
        taken = target.words_in(tuple(span for r in self._kept for span in r.connective))
        free = [run for run in runs if taken.isdisjoint(run)]
        linked, edges = self._bitext.project(source.connective), self._edges(source)
        found = [run for near in (linked, edges) for run in free if not near.isdisjoint(run)]
        if not found:
            return False
        span = target.words[found[0][0]][0], target.words[found[0][-1]][1]
        relation = Relation("Explicit", (span,), senses=source.senses)
        if lines := self._whole_lines(source):
            relation = _with_arguments(relation, *lines, target.text)
            relation = replace(relation, level3=source.level3 if relation.arg1 else None)
        elif leaving:
            relation = _with_arguments(relation, leaving.arg1, leaving.arg2, target.text)
        self._keep(relation, "connective, carried across")
        return True

    def _edges(self, source: Relation) -> set[int]:
        """The two ends of a signalled Arg2's translation, and the word after: verbs come last."""
        words = self._bitext.project(source.arg2) if source.connective else set()
        if not words:
            return set()
        line = self._target.line_words[self._target.line_of(self._target.words[max(words)][0])]
        return {min(words), max(words), min(max(words) + 1, line[-1])}

    def _same_arguments(self, source: Relation, target: Relation) -> bool:
        pairs = ((source.arg1, target.arg1), (source.arg2, target.arg2))
        return all(self._bitext.likeness(*pair) >= _SAME_ARGUMENT for pair in pairs)

    def _seam(self, relation: Relation, in_source: bool) -> int | None:
        """The line that Arg2 is in, if Arg1 ends in an earlier one."""
        side = self._bitext.source if in_source else self._target
        if not (relation.arg1 and relation.arg2):
            return None
        line = side.line_of(relation.arg2[0][0])
        return line if side.line_of(relation.arg1[-1][1] - 1) < line else None

    def _whole_lines(self, source: Relation) -> tuple[Spans, Spans] | None:
        """Arguments that are whole lines cross exactly, with no need of links."""
        side, arguments = self._bitext.source, []
        if self._seam(source, True) is None:
            return None
        for argument in (source.arg1, source.arg2):
            start, end = hull(argument)
            lines = side.line_of(start), side.line_of(end - 1)
            if side.words_in(side.whole_lines(*lines)) - side.words_in(
                argument + source.connective
            ):
                return None
            arguments.append(self._target.whole_lines(*lines))
        return (arguments[0], arguments[1]) if all(arguments) else None

    def _keep(self, relation: Relation, reason: str) -> None:
        if any(overlap(_anchor(relation), _anchor(kept)) for kept in self._kept):
            self._counts["dropped: its place is taken"] += 1
            return
        self._kept.append(relation)
        self._counts[f"kept: {reason}"] += 1

    def _doubt(self, spans: Spans, reason: str) -> None:
        self._uncertain += spans
        self._counts[f"uncertain: {reason}"] += 1


def _anchor(relation: Relation) -> Spans:
    """The connective, or else the first character of Arg2."""
    return relation.connective or tuple((start, start + 1) for start, _ in relation.arg2[:1])


def _unanimous(parses: Sequence[Document]) -> list[Relation]:
    others = [{_anchor(relation) for relation in parse.relations} for parse in parses[1:]]
    return [r for r in parses[0].relations if all(_anchor(r) in anchors for anchors in others)]


def _with_arguments(relation: Relation, arg1: Spans, arg2: Spans, text: str) -> Relation:
    first, second = (trim(text, subtract(part, relation.connective)) for part in (arg1, arg2))
    return replace(relation, arg1=first, arg2=second) if first and second else relation
