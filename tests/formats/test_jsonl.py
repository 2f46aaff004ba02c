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
