import json

import pytest

from hf_discourse import DiscourseError, load_corpus


def test_a_bad_record_is_refused_with_its_line(tmp_path):
    record = {"text": "ab", "relations": [{"type": "Implicit", "arg1": [[0, 9]]}]}
    (tmp_path / "a.jsonl").write_text("\n" + json.dumps(record))
    with pytest.raises(DiscourseError, match=r"a.jsonl:2: arg1 .* past the end"):
        load_corpus(tmp_path / "a.jsonl")
