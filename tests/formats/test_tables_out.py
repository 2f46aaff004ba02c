import gzip
import json
import random

import openpyxl
import pytest

from hf_discourse import DiscourseError, Document, Relation
from hf_discourse.formats.output import choose_format, write_documents
from hf_discourse.formats.tables import excel
from hf_discourse.formats.tables.reading import read_table
from hf_discourse.formats.tables.writing import write_table

CAUSE = Relation(
    "Explicit", ((3, 5),), ((0, 2),), ((6, 8),), ("Contingency.Cause",), 0.5, (), "Result"
)
BUT = Relation("Explicit", ((0, 3),), (), ((4, 6),), ("Comparison.Contrast",), 0.25)
DOCUMENTS = [
    Document("007", "ab so cd", (CAUSE,), meta={"level": "01", "score": 3}),
    Document("b", "But no", unattached=(BUT,), meta={"tags": ["x"]}),
]


def write(documents, path):
    write_documents(documents, choose_format(None, path), path)
    return path


def test_a_row_has_the_levels_the_offsets_and_meta():
    assert DOCUMENTS[0].to_rows() == [
        {"document": "007", "type": "Explicit", "senses": "Contingency.Cause", "connective": "so"}
        | {"arg1": "ab", "arg2": "cd", "score": 0.5, "connective_spans": "3..5"}
        | {"arg1_spans": "0..2", "arg2_spans": "6..8", "level1": "Contingency", "level2": "Cause"}
        | {"level3": "Result", "connective_score": None, "level": "01", "meta.score": 3}
    ]


@pytest.mark.parametrize("name", ["a.csv", "a.TSV", "a.xlsx", "a.parquet", "a.csv.gz"])
def test_every_table_holds_the_same_rows(tmp_path, name):
    def filled(row):
        return {key: str(value) for key, value in row.items() if value not in (None, "")}

    found = [filled(row) for _, row in read_table(write(DOCUMENTS, tmp_path / name))]
    assert found == [filled(row) for document in DOCUMENTS for row in document.to_rows()]
    assert found[1]["connective"] == "But" and found[1]["tags"] == '["x"]'
    assert not list(read_table(write([], tmp_path / name), ["document"]))


def test_the_suffix_is_never_ignored(tmp_path):
    lines = gzip.decompress(write(DOCUMENTS, tmp_path / "a.jsonl.gz").read_bytes()).splitlines()
    assert list(map(json.loads, lines)) == [document.to_dict() for document in DOCUMENTS]
    for name in ("a.docx", "a.PDF", "a.xls", "a.jsonl.bz2", "a.xlsx.gz"):
        with pytest.raises(DiscourseError, match=name):
            choose_format(None, tmp_path / name)
    assert choose_format("csv", tmp_path / "a.xls") == "csv"


def test_text_stays_text(tmp_path):
    cells = ["=1+1", "#N/A", "007", "_x000D_", "a\x1b[31mb\x1b[0m\x07", 10**17 + 1, "-5"]
    for name in ("a.xlsx", "a.csv"):
        write_table(tmp_path / name, ["cell"], ([cell] for cell in cells))
    assert {cell.data_type for cell in openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]} == {
        "s"
    }
    shown = [*cells[:4], "ab\\x07", str(10**17 + 1), "-5"]
    assert [row["cell"] for _, row in read_table(tmp_path / "a.xlsx")] == shown
    assert [row["cell"] for _, row in read_table(tmp_path / "a.csv")] == ["'=1+1", *shown[1:]]


def test_what_excel_would_cut_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "a.xlsx"
    path.write_text("kept")
    with pytest.raises(DiscourseError, match="'a' in row 3 is over Excel's limit of 32,767"):
        write_table(path, ["a"], [["x" * 32_767], ["👍" * 16_384]])
    monkeypatch.setattr(excel, "MOST_ROWS", 3)
    with pytest.raises(DiscourseError, match="at most 3 rows"):
        write_table(path, ["a"], [[1], [2], [3]])
    assert path.read_text() == "kept" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx", "a.parquet", "a.jsonl"])
def test_random_cells_come_back(tmp_path, name):
    rng, marks = random.Random(0), [*'aç因👍 ,;|"\t\n', "\r\n", "\u2028"]
    rows = [
        {key: "x" + "".join(rng.choices(marks, k=rng.randrange(8))) for key in "abc"}
        for _ in range(300)
    ]
    write_table(tmp_path / name, "abc", rows)
    assert [row for _, row in read_table(tmp_path / name, "abc")] == rows
