import random
import textwrap

import pytest

from hf_discourse.text.cleaning import clean, fold_capitals
from hf_discourse.text.lines import is_label

from support import LINES


@pytest.mark.parametrize(
    "text",
    [
        "i missed the bus cuz it was full\nany plans tonight\nnope",
        "Shopping\n- Buy rice\n- Return the bottles before noon",
        "Aims\nWe timed forty runners.\nFindings\nMost got faster.",
        "1. Background\nRents rose because demand grew.\n2. Data\nWe asked tenants.",
        "LEA: Why are you late?\nSAM: Because the tram broke down.",
        "研究方法\n我们访问了四十位居民。\n结果\n多数人表示满意。",
        "Yapılacaklar:\n• Çiçekleri sula.\n• Kapıyı kilitle.",
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_headings_items_and_chat_lines_stand_apart(text, end):
    saved = text.replace("\n", end)
    assert clean(saved, "auto")[0] == text.replace("\n", "\n\n")
    assert "\n" not in clean(saved, "wrap")[0]


def test_hard_wrapped_prose_reads_as_unwrapped():
    rng = random.Random(0)
    for _ in range(200):
        text = " ".join(rng.sample(LINES, rng.randint(2, 6)))
        wrapped = textwrap.fill(text, rng.randint(40, 100), break_on_hyphens=False)
        assert clean(wrapped, "auto")[0] == text
        assert clean(wrapped, "break")[0] == wrapped.replace("\n", "\n\n")


@pytest.mark.parametrize(
    ("text", "space"),
    [("We left\nbecause it was late.", " "), ("因为太晚了，所以我们\n先走了。", "")],
)
def test_a_short_wrapped_sentence_is_joined(text, space):
    assert clean(text, "auto")[0] == text.replace("\n", space)


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("IŞIK SÖNÜNCE İÇERİ GİRDİK. AMA KORKTUK.", "Işık sönünce içeri girdik. Ama korktuk."),
        ("CALL ME IF IT BREAKS", "Call me if it breaks"),
        ("The UN and NATO met.", "The UN and NATO met."),
    ],
)
def test_capitals_are_folded_in_place(text, folded):
    assert fold_capitals(text) == folded


@pytest.mark.parametrize(
    ("text", "span", "expected"),
    [
        ("We asked.\n\n2. Findings\n\nMost agreed.", "Findings", True),
        ("LEA: Why?\n\nSAM: It rained.", "SAM", True),
        ("One thing is sure: it rained.", "One thing is sure", False),
        ("see you soon\n\nOK.", "see you soon", False),
        ("We asked.\n\nMost agreed.", "We asked", False),
    ],
)
def test_headings_and_speakers_are_known(text, span, expected):
    assert is_label(text, text.index(span), text.index(span) + len(span)) == expected
