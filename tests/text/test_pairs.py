import random

import pytest

from hf_discourse.text.pairs import pair_document

from support import random_text, texts


@pytest.mark.parametrize(
    ("pair", "text", "connective"),
    [
        (("It was late", "We left"), "It was late. We left.", ""),
        (("It was late!", "We left.", float("nan")), "It was late! We left.", ""),
        (("We left", "it was late", "because"), "We left because it was late.", "because"),
        (("We left", "because it was late", "because"), "We left because it was late.", "because"),
        (("It was late", "we ate and ran", "And"), "It was late. And we ate and ran.", "And"),
        (("It was late", "we left", "so"), "It was late, so we left.", "so"),
        (("we stayed", "it was late", "Although"), "Although it was late, we stayed.", "Although"),
        (("we go", "it rains", "If ... then"), "If it rains, then we go.", "If … then"),
        (
            ("天气不好", "比赛取消了", "因为 … 所以"),
            "因为天气不好，所以比赛取消了。",
            "因为 … 所以",
        ),
        (("maç bitti", "Yağmur yağdığı", "için"), "Yağmur yağdığı için maç bitti.", "için"),
        (("uyudum", "Eve gel", "-ince"), "Eve gelince uyudum.", "ince"),
        (("uyudum", "Eve gelince", "ince"), "Eve gelince uyudum.", "ince"),
        (("", "we stayed", "But"), " But we stayed.", "But"),
    ],
)
def test_a_pair_reads_as_running_text(pair, text, connective):
    document = pair_document(*pair)
    assert (document.text, document.all_relations[0].connective_text) == (text, connective)
    assert bool(document.unattached) == (not pair[0])


def test_each_argument_keeps_its_letters():
    def letters(text):
        return "".join(filter(str.isalnum, text))

    rng = random.Random(1)
    for _ in range(60):
        pair = rng.choice(["", "whereupon", "“zz” … yy"]), random_text(rng), random_text(rng)
        (relation,) = pair_document(*pair[1:], pair[0]).all_relations
        assert list(map(letters, texts(relation))) == list(map(letters, pair))
