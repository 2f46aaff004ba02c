import pytest

from hf_discourse.text.sentences import sentence_starts


@pytest.mark.parametrize(
    "marked",
    [
        "Sultan II. Mahmut 3. Cadde'yi açtı. ¦Doç. Dr. Kaya elma vb. meyveleri sayd.",
        "The score was 3. ¦We went home.",
        '"It is late. ¦Let us go," she said. ¦"Why?" he asked.',
        "妈妈说：“快来。¦饭好了。”¦2006年，他走了。",
        "2.1. Methods of the study",
    ],
)
def test_sentences_end_where_a_reader_ends_them(marked):
    text, sentences = marked.replace("¦", ""), marked.split("¦")
    starts = sentence_starts(text)
    assert [text[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)] == sentences
