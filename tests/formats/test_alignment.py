import pytest

from hf_discourse import DiscourseError, load_corpus

from support import pipe_row, write_pair

ENGLISH, CHINESE = "It rained, so we left. ", "因为天气不好，所以我们没有出门。"
SPANS = {ENGLISH: ((11, 13), (0, 9), (14, 21)), CHINESE: ((7, 9), (0, 6), (9, 15))}


def rows(sentence, count):
    def row(start):
        spans = (f"{start + a}..{start + b}" for a, b in SPANS[sentence])
        return pipe_row("Explicit", *spans, "Contingency.Cause")

    return "".join(row(index * len(sentence)) for index in range(count))


def left_out(folder):
    return [note.place.rpartition(":")[2] for note in load_corpus(folder).notes if note.left_out]


@pytest.mark.parametrize("sentence", SPANS)
def test_an_edit_in_the_middle_is_refused_at_its_first_row(tmp_path, sentence):
    write_pair(tmp_path, sentence * 14 + "Oh " + sentence * 6, rows(sentence, 20))
    with pytest.raises(DiscourseError, match=r"a.txt:15: .* lie 3 characters too early"):
        load_corpus(tmp_path)


def test_an_edit_near_the_end_costs_only_the_rows_after_it(tmp_path):
    assert left_out(write_pair(tmp_path, ENGLISH * 8 + " " + ENGLISH * 2, rows(ENGLISH, 10))) == [
        "9",
        "10",
    ]


def test_offsets_that_ignore_a_byte_order_mark_are_refused(tmp_path):
    with pytest.raises(DiscourseError, match=r"a.txt:1: .* lie 1 character too early"):
        load_corpus(write_pair(tmp_path, "\ufeff" + CHINESE, rows(CHINESE, 1)))


def test_the_rows_own_connective_is_evidence(tmp_path):
    row = rows(ENGLISH, 1).replace("|Contingency", "because|Contingency")
    (note,) = load_corpus(write_pair(tmp_path, ENGLISH, row)).notes
    assert "holds other words" in note.reason


def test_one_span_past_the_end_is_left_out_and_many_stop_the_load(tmp_path):
    over = pipe_row("Implicit", "", "0..9", "14..24", "Contingency.Cause")
    assert left_out(write_pair(tmp_path, ENGLISH, rows(ENGLISH, 1) + over)) == ["2"]
    with pytest.raises(DiscourseError, match="runs past the end"):
        load_corpus(write_pair(tmp_path, ENGLISH, over * 3))
    for name in "abcdef":
        write_pair(tmp_path, ENGLISH, over, f"{name}.txt")
    with pytest.raises(DiscourseError, match="here and in 5 more rows"):
        load_corpus(tmp_path)
