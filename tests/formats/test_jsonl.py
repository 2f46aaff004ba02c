import json

import pytest

from hf_discourse import DiscourseError, load_corpus
from hf_discourse.formats.jsonl import from_record


def test_a_bad_record_is_refused_with_its_line(tmp_path):
    record = {"text": "ab", "relations": [{"type": "Implicit", "arg1": [[0, 9]]}]}
    (tmp_path / "a.jsonl").write_text("\n" + json.dumps(record))
    with pytest.raises(DiscourseError, match=r"a.jsonl:2: arg1 .* past the end"):
        load_corpus(tmp_path / "a.jsonl")


def test_the_marks_of_correction_are_written_only_when_true():
    from_page = {"type": "Explicit", "connective": [[0, 2]], "edited": True}
    record = {"id": "a", "text": "So", "relations": [from_page, {"type": None}], "checked": True}
    written = from_record(record).to_dict()
    assert written["checked"] and [r.get("edited") for r in written["relations"]] == [True, None]
    assert "checked" not in from_record(record | {"checked": False}).to_dict()


@pytest.mark.parametrize(
    "fields",
    [{"score": float("nan")}, {"senses": [["Temporal"]]}, {"level3": ["x"]}, {"arg1": [[2, 1]]}],
)
def test_a_malformed_relation_is_refused(fields):
    with pytest.raises(ValueError, match=r"expected|is not"):
        from_record({"id": "a", "text": "So", "relations": [{"type": None, **fields}]})


def test_a_label_that_is_cut_to_level_1_is_kept_as_given():
    relation = {"type": "Implicit", "senses": ["Expansion.Background"]}
    [found] = from_record({"id": "a", "text": "So", "relations": [relation]}).relations
    assert (found.senses, found.source_senses) == (("Expansion",), ("Expansion.Background",))
