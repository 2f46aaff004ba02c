"""Scores for each connective, beside how training uses the phrase."""

import statistics
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from hf_discourse.corpora.corpus import Corpus
from hf_discourse.evaluation.metrics import prf
from hf_discourse.evaluation.predictions import Predictions
from hf_discourse.evaluation.usage import Phrases, Usage, count_usage, signal_spans
from hf_discourse.formats.lexicon import Lexicon

EVERY, UNLISTED = "all", "in no lexicon"
FACTORS = ("Uses as a connective", "Share of other uses", "Entropy of use")


@dataclass(frozen=True)
class Connective:
    phrase: str
    group: str
    gold: int
    predicted: int
    correct: int
    usage: Usage

    @property
    def scores(self) -> dict[str, float]:
        return prf(self.correct, self.predicted, self.gold)

    @property
    def errors(self) -> int:
        return self.gold + self.predicted - 2 * self.correct

    @property
    def factors(self) -> dict[str, float | None]:
        values = (self.usage.discourse, self.usage.other_share, self.usage.entropy)
        return dict(zip(FACTORS, values, strict=True))


@dataclass(frozen=True)
class Group:
    """A phrase that is never gold has no recall, so it counts only towards the pooled F1."""

    name: str
    members: Sequence[Connective]

    @property
    def attested(self) -> list[Connective]:
        return [each for each in self.members if each.gold]

    @property
    def gold(self) -> int:
        return sum(each.gold for each in self.members)

    @property
    def mean_f1(self) -> float | None:
        return statistics.fmean(c.scores["f1"] for c in self.attested) if self.gold else None

    @property
    def weighted_f1(self) -> float | None:
        return sum(c.scores["f1"] * c.gold for c in self.members) / self.gold if self.gold else None

    @property
    def pooled_f1(self) -> float:
        correct = sum(each.correct for each in self.members)
        return prf(correct, sum(each.predicted for each in self.members), self.gold)["f1"]

    def points(self, factor: str) -> list[tuple[float, float, Connective]]:
        values = ((each.factors[factor], each) for each in self.attested)
        return [(value, each.scores["f1"], each) for value, each in values if value is not None]

    def correlation(self, factor: str) -> float | None:
        """Pearson's r with F1. None where either side does not vary."""
        values, scores = ([point[axis] for point in self.points(factor)] for axis in (0, 1))
        if min(len(set(values)), len(set(scores))) < 2:
            return None
        return statistics.correlation(values, scores)  # type: ignore[arg-type]


def score_connectives(
    found: Predictions,
    language: str | None,
    training: Corpus,
    kinds: Collection[str],
    lexicons: Mapping[str, Lexicon],
) -> list[Connective]:
    """The most frequent first. Each belongs to the first lexicon that lists it."""
    gold, predicted, correct = Counter[str](), Counter[str](), Counter[str]()
    for document, parse in zip(found.gold, found.parses, strict=True):
        if "connectives" in document.layers & parse.layers:
            text = Phrases(document.text, language)
            wanted, tagged = signal_spans(document, kinds), signal_spans(parse, kinds)
            for counts, spans in ((gold, wanted), (predicted, tagged), (correct, wanted & tagged)):
                counts.update(text.at(*span) for span in spans)
    phrases = sorted({*gold, *predicted}, key=lambda p: (-gold[p], -predicted[p], p))
    documents = training.splits.get("train", [])
    usage = count_usage(documents, training.origin.language, kinds, also=phrases)

    def group(phrase: str) -> str:
        listing = (f"in {name}" for name, lexicon in lexicons.items() if phrase in lexicon)
        return next(listing, UNLISTED if lexicons else EVERY)

    return [Connective(p, group(p), gold[p], predicted[p], correct[p], usage[p]) for p in phrases]


def group_connectives(connectives: Sequence[Connective]) -> list[Group]:
    """Each group that has a member, and last all of them together."""
    names = sorted({c.group for c in connectives} - {EVERY}, key=lambda n: (n == UNLISTED, n))
    groups = [Group(name, [c for c in connectives if c.group == name]) for name in names]
    return [*groups, Group(EVERY, connectives)]
