import pytest

from hf_discourse.corpora.subsets import sample_sentences, split_relations
from hf_discourse.text.passages import passages_of

from support import GOLD


def test_the_random_split_is_seeded_and_loses_nothing():
    def ids(seed):
        return {k: [d.id for d in v] for k, v in split_relations({"train": GOLD}, seed).items()}

    every = sorted(d.id for d in passages_of(GOLD))
    assert sorted(id for part in ids(1).values() for id in part) == every
    assert len(ids(1)["dev"]) == len(ids(1)["test"]) == round(len(every) / 10)
    assert ids(1) == ids(1) != ids(2)


@pytest.mark.parametrize("seed", range(4))
def test_a_fraction_keeps_its_connectives_and_lies_in_a_larger_one(seed):
    def connectives(documents):
        return [d.text[a:b] for d in documents for r in d.relations for a, b in r.connective]

    small, large = (sample_sentences(GOLD, fraction, seed) for fraction in (0.25, 0.5))
    assert small == sample_sentences(GOLD, 0.25, seed) != sample_sentences(GOLD, 0.25, seed + 1)
    assert {*connectives(small)} < {*connectives(large)} < {*connectives(GOLD)}
    assert 0.35 < sum(len(d.text) for d in large) / sum(len(d.text) for d in GOLD) < 0.65
