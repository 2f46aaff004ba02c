import datetime
import gzip
import json
import re
import zipfile
from pathlib import Path

import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

from reading import read

TEXT = 'It rained,\nso we "left"; çünkü.'
ROWS = [("007", TEXT, {"level": "B1"}), ("008", "", {"level": "C1"})]
CSV = 'id,text,level\n007,"It rained,\nso we ""left""; çünkü.",B1\n008,,C1\n'
SEMICOLONS = 'id;text;level\n007;"It rained,\nso we ""left""; çünkü.";B1\n008;;C1\n'
RECORDS = [{"id": id, "text": text, **meta} for id, text, meta in ROWS]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
SHEET = [["id", "text", "level"], ["007", TEXT, "B1"], ["008", None, "C1"]]
SAVED = {
    "a.csv": CSV,
    "A.CSV": "\ufeff" + SEMICOLONS,
    "sep.csv": "sep=;\n" + SEMICOLONS,
    "title.csv": "Essays, spring term\n,,\n" + CSV + ",,\n\n",
    "padded.csv": CSV.replace("level\n", "level,,\n").replace("1\n", "1,,\n"),
    "case.csv": CSV.replace("id,text", "ID, Text "),
    "joined.csv": CSV.replace("008", "id,text,level\n008"),
    "a.tsv": SEMICOLONS.replace(";", "\t").replace("\t ç", "; ç"),
    "a.csv.gz": gzip.compress(CSV.encode()),
    "a.json": json.dumps(RECORDS),
    "spread.json": "\ufeff" + json.dumps(RECORDS, indent=1),
    "suffixless": json.dumps(RECORDS, indent=1),
    "lines.json": LINES,
    "a.jsonl.GZ": gzip.compress(LINES.encode()),
}


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


@pytest.mark.parametrize("name", SAVED)
def test_a_table_as_people_save_it(tmp_path, name):
    assert read(tmp_path / name, SAVED[name]).rows == ROWS


def test_a_workbook_with_a_title_and_other_sheets(tmp_path):
    path = tmp_path / "a.XLSX"
    workbook(path, About=[["Read me"]], Essays=[["Title"], [], *SHEET], More=[["text"], [42]])
    result = read(path)
    assert result.rows == ROWS and "--sheet chooses another: About, More" in result.notes[0]
    assert read(path, sheet="more").rows == [(f"{path}:2", "42", {})]
    read(path, sheet="Nope").refused("no sheet 'Nope'", "About, Essays, More")
    read(path, sheet="Essays", column="essay").refused("id, text, level", "--column")


def test_cells_are_read_as_excel_shows_them(tmp_path):
    path, day = tmp_path / "a.xlsx", datetime.date(2024, 2, 1)
    rows = [["student", "essay", "group", "day"], [7, "a_x000D_\nb", "A", day], [8, "c", None, 1.5]]
    book = workbook(path, Essays=rows)
    book.active["A2"].number_format = "000"
    book.active.merge_cells("C2:C3")
    book.save(path)
    assert read(path, column="essay", id_column="student").rows == [
        ("007", "a\r\nb", {"group": "A", "day": "2024-02-01"}),
        ("8", "c", {"group": "A", "day": 1.5}),
    ]
    workbook(path, Essays=[["text"], ['=CONCAT("a","b")']])
    read(path).refused("a.xlsx:2", "formula with no result")


def test_ids_errors_formulas_and_escapes_in_a_workbook(tmp_path):
    path = tmp_path / "a.xlsx"
    rows = [
        [None, "id", "text", "n"],
        [None, 1.1, "#N/A", "=1+1"],
        [None, 1.1, "_x005F_x000D_", 2.5],
    ]
    book = workbook(path, Essays=rows)
    book.active["B2"].number_format = book.active["D3"].number_format = "0.00"
    book.save(path)
    assert read(path).rows == [("1.10", "", {"n": ""}), ("1.1", "_x000D_", {"n": 2.5})]
    book.active["XFD1048576"] = "stray"
    book.save(path)
    read(path).refused("50,000,000 cells")


def test_a_strict_workbook(tmp_path):
    book = workbook(tmp_path / "a.xlsx", Essays=[["id", "text"], [7, "a"]])
    book.active["A2"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    usual, strict = b"schemas.openxmlformats.org/%s/2006", b"purl.oclc.org/ooxml/%s"
    with (
        zipfile.ZipFile(tmp_path / "a.xlsx") as old,
        zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new,
    ):
        for name in old.namelist():
            part = old.read(name)
            for kind in (b"spreadsheetml", b"officeDocument"):
                part = part.replace(usual % kind, strict % kind)
            new.writestr(name, part)
    assert read(tmp_path / "b.xlsx").rows == [("007", "a", {})]


@pytest.mark.parametrize("name", ["essays.xls", "essays.ods"])
def test_other_kinds_of_workbook(name):
    assert read(Path(__file__).parent / "workbooks" / name).rows == ROWS


def test_a_merged_cell_of_an_ods_sheet_belongs_to_each_of_its_rows(tmp_path):
    def cell(text, more=""):
        opening = f'<table:table-cell office:value-type="string" {more}>'
        return f"{opening}<text:p>{text}</text:p></table:table-cell>"

    def table(name, *rows):
        gap = '<table:table-row table:number-rows-repeated="2"><table:table-cell/>'
        gap += "</table:table-row>"
        body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{gap}{body}</table:table>'

    twice, spanned = 'table:number-columns-repeated="2"', 'table:number-rows-spanned="2"'
    sheets = table("Notes", cell("x", spanned)) + table(
        "Essays",
        "".join(map(cell, ("id", "text", "level"))),
        cell("a", twice) + cell("B1", spanned),
        cell("b", twice) + "<table:covered-table-cell/>",
        cell("c", twice) + "<table:table-cell/>",
    )
    source = Path(__file__).parent / "workbooks" / "essays.ods"
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(tmp_path / "a.ods", "w") as new:
        for name in old.namelist():
            part = re.sub(rb"(?s)<table:table .*</table:table>", sheets.encode(), old.read(name))
            new.writestr(name, part)
    levels = [(text, meta.get("level")) for _, text, meta in read(tmp_path / "a.ods").rows]
    assert levels == [("a", "B1"), ("b", "B1"), ("c", "")]


def test_further_header_rows_are_no_documents(tmp_path):
    rows = [["id", "text", "Before", None, "After"], [None, None, *"abac"], [1, "x", 2, 3, 4, 5]]
    expected = [("1", "x", {"Before a": 2, "b": 3, "After a": 4, "c": 5})]
    book = workbook(tmp_path / "unmerged.xlsx", Essays=rows)
    for cells in ("A1:A2", "B1:B2", "C1:D1", "E1:F1"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "merged.xlsx")
    assert read(tmp_path / "merged.xlsx").rows == read(tmp_path / "unmerged.xlsx").rows == expected
    survey = 'Q1,text\nYour level,Why?\n"{""ImportId"":""1""}","{""ImportId"":""2""}"\nB1,x\n'
    assert [row[1:] for row in read(tmp_path / "a.csv", survey).rows] == [("x", {"Q1": "B1"})]
    assert len(read(tmp_path / "a.csv", "id,text,\n1,,absent\n2,text,\n").rows) == 2


def test_parquet_values_become_json(tmp_path):
    more = {"day": datetime.date(2024, 2, 1), "x": float("nan"), "tags": ["a"]}
    table = pyarrow.Table.from_pylist([{"id": 1, "text": None, **more}])
    parquet.write_table(table, tmp_path / "a.parquet")
    meta = {"day": "2024-02-01", "x": None, "tags": ["a"]}
    assert read(tmp_path / "a.parquet").rows == [("1", "", meta)]
    read(tmp_path / "a.parquet", column="body").refused("id, text, day")


def test_quotes_in_a_table_that_has_no_quoting(tmp_path):
    lines = ['"Go," she said.', '"It rained', 'so we left."']
    tsv = "id\ttext\n" + "".join(f"{n}\t{line}\n" for n, line in enumerate(lines))
    assert [text for _, text, _ in read(tmp_path / "a.tsv", tsv).rows] == lines
    indented = read(tmp_path / "a.tsv", 'id\ttext\n1\t"One.\n\tTwo."\n')
    assert indented.text == "One.\n\tTwo."
    one_column = read(tmp_path / "a.csv", 'text\nWell, yes; no.\n""\n"Go," she said.\n')
    assert [text for _, text, _ in one_column.rows] == ["Well, yes; no.", "", lines[0]]
    assert "a.csv:3: 'text' is empty" in one_column.notes[0]


@pytest.mark.parametrize(
    ("name", "content", "cause", "kept"),
    [
        ("a.csv", "id,text\n1,a, b\n2,c\n", "a.csv:2: has 3 cells", ["c"]),
        ("a.csv", "id,text\n1,a\nb\n2,c\n", "a.csv:3: has 1 cell", ["a", "c"]),
        ("a.csv", 'id,text\n1,a\n2,"b\n3,c\n', "a.csv:3: a quoted cell is not closed", ["a"]),
        ("a.csv", "id,text\n1,a\0\n2,c\n", "a.csv:2: holds a NUL", ["c"]),
        ("a.csv", "text,text\na,b\n", "two columns are named 'text'", []),
        ("a.csv", "no;essay\n1;a, b, c\n", "its columns are no, essay", []),
        ("a.csv", "Title\nno;essay\n1;a\n", "its columns are no, essay", []),
        ("a.csv", "text\nçay\n".encode("cp1254"), "--encoding", []),
        ("a.csv", b"text\nit\x92s\nok\n", "1 of its 3 lines (none of the file is read)", []),
        ("a.tsv", "id\ttext\n".encode("utf-16-le"), "--encoding", []),
        ("a.csv.gz", gzip.compress(CSV.encode(), mtime=0)[:-9], "damaged", []),
        ("a.json", '{\n "data": [{"text": "a"}]\n}', "its columns are data", []),
        ("a.json", '[\n{"text": "a"},\n]', "a.json:3: not valid JSON", []),
        ("a.json", "[" * 100_000, "nested too deeply", []),
        ("a.jsonl", '{"body": "a"}\n' * 3, "its columns are body", []),
        ("a.jsonl", '{"text":"a"}\n{"text":"b\0"}\n{"text":"c"}\n', "a.jsonl:2", ["a", "c"]),
        ("a.xlsx", CSV, "save it again as .xlsx", []),
        ("a.parquet", CSV, "damaged", []),
        ("a.xls", b"\xd0\xcf\x11\xe0", "save it again as .xlsx", []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_named_and_the_rest_is_read(tmp_path, name, content, cause, kept):
    result = read(tmp_path / name, content).refused(cause)
    assert [document.text for document in result.documents] == kept


def test_a_parsed_record_keeps_its_meta_and_drops_its_relations(tmp_path):
    record = {"id": "a", "text": "b", "relations": [], "checked": True, "meta": {"level": 1}}
    assert read(tmp_path / "a.jsonl", json.dumps(record)).rows == [("a", "b", {"level": 1})]


def test_a_folder_gives_subfolders_and_names_what_it_skips(tmp_path):
    (tmp_path / "B1" / "spring").mkdir(parents=True)
    files = {"a.txt": "a", "B1/spring/b.html": "<p>b", "c.csv": "text\nc\n", "~$d.docx": ""}
    for name, content in (files | {"list.csv": "file,age\na,9\n", "e.doc": ""}).items():
        (tmp_path / name).write_text(content)
    result = read(tmp_path)
    assert [row[1:] for row in result.rows] == [
        ("b", {"subfolder": "B1/spring"}),
        ("a", {}),
        ("c", {}),
    ]
    assert "save it as .docx" in result.notes[0] and "list.csv: has no column" in result.notes[1]


def test_any_file_can_be_read_as_it_stands(tmp_path):
    assert read(tmp_path / "a.csv", CSV, format="text").text == CSV
    assert read(tmp_path / "a.txt", SAVED["a.tsv"], format="csv").rows == ROWS
    assert "--input-format csv" in read(tmp_path / "a.txt").notes[0]


def test_half_an_emoji_in_another_field_costs_no_row(tmp_path):
    line = '{"id": 1, "text": "a", "user": "b\\ud83d"}'
    assert read(tmp_path / "a.jsonl", line).rows == [("1", "a", {"user": "b\ufffd"})]
