import pytest

from hf_discourse.core.excerpts import context_of


@pytest.mark.parametrize(
    ("reach", "context"),
    [
        (8, ("…two ", " three…")),
        (6, ("…two ", " three…")),
        (2, ("…", "…")),
        (40, ("seventy two ", " three hundred")),
    ],
)
def test_context_is_whole_words_and_marks_its_cuts(reach, context):
    assert context_of("seventy two SO three hundred", 12, 14, reach) == context


def test_chinese_is_cut_between_characters():
    assert context_of("今天下雨所以我们在家", 4, 6, 2) == ("…下雨", "我们…")
