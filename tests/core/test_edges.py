import random

import pytest

from hf_discourse.core.edges import tidy
from hf_discourse.core.spans import trim


@pytest.mark.parametrize(
    ("text", "given", "kept"),
    [
        ("Fares rose 20%.", "Fares rose 20", "Fares rose 20%"),
        ("Ama %4 düştü.", "4 düştü", "%4 düştü"),
        ("so @lea posted #rain!", "lea posted #rain!", "@lea posted #rain"),
        ("It rose (again).", "It rose (again", "It rose (again)"),
        ("It shut (because it rained).", "it rained).", "it rained"),
        ('She said "go home."', 'She said "go home', 'She said "go home."'),
        ('"Go," she said.', 'Go," she said', '"Go," she said'),
        ("《围城》很好看。", "围城》很好看", "《围城》很好看"),
        ('他说"你好"。', '他说"你好', '他说"你好"'),
        ("'It's the boys' dog.'", "It's", "It's"),
    ],
)
def test_signs_and_partners_stay(text, given, kept):
    start = text.index(given)
    ((first, last),) = tidy(text, [(start, start + len(given))])
    assert text[first:last] == kept


def test_tidying_adds_no_word_and_is_stable():
    rng = random.Random(0)
    for _ in range(2000):
        text = "".join(rng.choices("ab1 ()\"'%@.《》\n", k=12))
        span = tuple(sorted(rng.sample(range(13), 2)))
        tidied = tidy(text, [span])
        assert trim(text, tidied) == trim(text, [span]) and tidy(text, tidied) == tidied
