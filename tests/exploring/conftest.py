import json

import pytest
import regex

_MARK = regex.compile(r"\[(.*?)(?:\|(.*?))?\]")


def _record(id, marked, score=0.9, **more):
    """`[so|Contingency.Cause]` is a connective. Its arguments run to the nearest full stops."""
    text, record = _MARK.sub(r"\1", marked), {"relations": [], "unattached": []}
    for match in _MARK.finditer(marked):
        start = len(_MARK.sub(r"\1", marked[: match.start()]))
        end, opening = start + len(match[1]), text.rfind(".", 0, max(0, start - 2)) + 1
        relation = {
            "type": "Explicit",
            "connective": [[start, end]],
            "arg1": [[opening, start - 1]] if start else [],
            "arg2": [[end + 1, text.index(".", end)]],
            "senses": [match[2] or "Comparison.Contrast"],
            "score": score,
        }
        record["relations" if start else "unattached"].append(relation)
    return {"id": id, "text": text, **record, **more}


@pytest.fixture
def record():
    return _record


@pytest.fixture
def saved(tmp_path):
    def save(*records, name="parsed.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(each) + "\n" for each in records))
        return tmp_path / name

    return save


@pytest.fixture
def table(cli, tmp_path):
    """Runs a command, and gives the rows that it writes."""

    def rows(*words):
        result = cli(*words, "-o", tmp_path / "rows.jsonl")
        assert result.code == 0, result.err
        return list(map(json.loads, (tmp_path / "rows.jsonl").read_text().splitlines()))

    return rows
