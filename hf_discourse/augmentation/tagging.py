"""Projection, agreement and their union (Chapados Muermans, 2022), a sentence pair at a time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from hf_discourse.augmentation.parallel import Link, Sentence
from hf_discourse.augmentation.settings import Rules
from hf_discourse.core.document import Document, Relation
from hf_discourse.core.spans import Span, is_filler

OUTSIDE = "O"
FEWEST_LINKS = 4
KEPT = "kept"

Tags = list[str]
"""For each word: `O`, or `B-` or `I-` and then `Explicit` or `AltLex`."""


@dataclass(frozen=True)
class TaggedPair:
    sentence: Sentence
    """The target side."""
    source: Sequence[Tags]
    target: Sequence[Tags]
    """One list of tags for each of a side's taggers."""
    links: Sequence[Link]
    score: float


def word_tags(sentence: Sentence, parse: Document) -> Tags:
    """A word that a connective touches is tagged whole."""
    tags = [OUTSIDE] * len(sentence.words)
    for relation in parse.relations:
        for part in relation.connective:
            for place, word in enumerate(sentence.touched(part)):
                if tags[word] == OUTSIDE:
                    tags[word] = f"{'I' if place else 'B'}-{relation.type}"
    return tags


def tagged_runs(tags: Tags) -> list[tuple[str, range]]:
    """Each span's type and words. An `I` that continues nothing begins a span."""
    runs: list[tuple[str, range]] = []
    for index, tag in enumerate(tags):
        if tag == OUTSIDE:
            continue
        continues = tag[0] == "I" and index > 0 and tags[index - 1][2:] == tag[2:]
        runs.append((tag[2:], range(runs.pop()[1].start if continues else index, index + 1)))
    return runs


def join_sentences(id: str, sentences: Sequence[tuple[Sentence, Tags]]) -> Document:
    """Kept sentences need not follow each other, so each is a paragraph."""
    relations, offset = [], 0
    for sentence, tags in sentences:
        for kind, run in tagged_runs(tags):
            span: Span = offset + sentence.words[run[0]][0], offset + sentence.words[run[-1]][1]
            relations.append(Relation(kind, (span,)))
        offset += len(sentence.text) + 2
    text = "\n\n".join(sentence.text for sentence, _ in sentences)
    return Document(id, text, tuple(relations), frozenset({"connectives"}))


class Selector:
    """Decides on pairs in their order, and counts the rule that settled each."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._methods = ("agreement", "projection") if rules.method == "union" else (rules.method,)
        self._untagged: Counter[str] = Counter()
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)

    def select(self, pair: TaggedPair) -> Tags | None:
        """The target's tags, if it is kept. A sentence in both sets of a union is kept once."""
        kept = None
        for method in self._methods:
            verdict, tags = self._decide(method, pair)
            self.counts[method][verdict] += 1
            if verdict.startswith(KEPT):
                kept = tags
        return kept

    def _decide(self, method: str, pair: TaggedPair) -> tuple[str, Tags]:
        source, tags = pair.source[0], pair.target[0]
        if len(pair.links) < FEWEST_LINKS:
            return "dropped: three links or fewer", tags
        if pair.score < self._rules.least_score:
            return "dropped: alignment score below the threshold", tags
        if any(other != side[0] for side in (pair.source, pair.target) for other in side):
            return "dropped: the taggers of one side differ", tags
        if method == "agreement":
            if any((source[i] == OUTSIDE) != (tags[j] == OUTSIDE) for i, j in pair.links):
                return "dropped: linked words disagree", tags
        elif tagged_runs(tags):
            return "dropped: the target has a tag already", tags
        elif not tagged_runs(source):
            return "dropped: the source has no tag", tags
        else:
            copied = {j: source[i] for i, j in sorted(pair.links)}
            tags = [copied.get(index, OUTSIDE) for index in range(len(tags))]
        if self._rules.no_punctuation:
            tags = self._without_punctuation(method, pair.sentence, tags)
        return self._verdict(method, pair, tags), tags

    def _without_punctuation(self, method: str, sentence: Sentence, tags: Tags) -> Tags:
        marks = [all(map(is_filler, word)) for word in sentence.spelt()]
        cleared = [OUTSIDE if mark else tag for mark, tag in zip(marks, tags, strict=True)]
        if removed := cleared.count(OUTSIDE) - tags.count(OUTSIDE):
            self.counts[f"{method}, tags"]["dropped: on punctuation"] += removed
        return cleared

    def _verdict(self, method: str, pair: TaggedPair, tags: Tags) -> str:
        translated = {i for i, j in pair.links if tags[j] != OUTSIDE}
        lost = any(translated.isdisjoint(run) for _, run in tagged_runs(pair.source[0]))
        if lost and self._rules.drop_lost:
            return "dropped: a connective was lost in translation"
        if tagged_runs(tags):
            return f"{KEPT}: tagged"
        if not self._rules.candidates.find(pair.sentence.spelt()):
            return "dropped: untagged, with no candidate"
        self._untagged[method] += 1
        if self._untagged[method] % 2 == 0:
            return "dropped: every second untagged one with a candidate"
        return f"{KEPT}: untagged, with a candidate"
