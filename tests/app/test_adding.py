import io

import openpyxl

from support import BECAUSE, TURKISH


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_a_bad_file_is_named_with_its_cause_and_the_rest_go_on(app):
    files = {"c/a/good.txt": BECAUSE, "c/old.txt": TURKISH.encode("cp1254"), "c/x.docx": "junk"}
    address = app.upload(files | {"c/empty.txt": "", "c/p.png": "x", "c/t.csv": "", "c/o.doc": "x"})
    said = app.get(address).words
    for cause in (
        "c/old.txt:1: not plain text in utf-8; choose its encoding",
        "c/x.docx: is damaged",
        "c/empty.txt: holds no text",
        "c/p.png: is not a kind of file",
        "c/t.csv: holds no rows",
        "c/o.doc: .doc files are not read; save it as .docx",
    ):
        assert cause in said
    assert ".scratch" not in said and "--" not in said
    app.post(f"{address}/encoding", encoding="cp1254")
    app.post(f"{address}/accept")
    assert [(d.id, d.text, d.meta) for d in app.records("texts")] == [
        ("c/a/good.txt", BECAUSE, {"subfolder": "c/a"}),
        ("c/old.txt", TURKISH, {"subfolder": "c"}),
    ]


def test_the_column_is_guessed_and_another_column_or_sheet_can_be_chosen(app):
    first = [["who", "essay", "note"], ["A", BECAUSE, "Late again"]]
    address = app.upload({"e.xlsx": workbook(one=first, two=[["n", "answer"], [1, TURKISH]])})

    def texts(**choice):
        if choice:
            app.post(f"{address}/files/0", **choice)
        return app.get(f"{address}/files/0").words

    assert BECAUSE in texts() and "who: A · note: Late again" in texts()
    assert f"essay: {BECAUSE}" in texts(column="note")
    assert TURKISH in texts(column="note", sheet="two")
    texts(sheet="three")
    assert "has no sheet 'three'" in app.get(address).words
    assert 'name="sheet"' in app.get(address).text
    texts(column="essay", id_column="who")
    app.post(f"{address}/accept")
    (document,) = app.records("texts")
    assert (document.id, document.text, document.meta) == ("A", BECAUSE, {"note": "Late again"})


def test_a_sheet_is_joined_by_the_column_that_fits_and_holds_for_later_texts(app):
    app.add({"a.csv": f"text,who\n{BECAUSE},S1\n"})
    address = app.upload({"people.csv": "id,code,age\n1,S1,20\n2,S2,30\n"})
    assert "Rows of people.csv with no document: 1 (S2)" in app.get(address).words
    app.post(f"{address}/files/0", role="fields", key_column="age", key_field="who")
    assert "people.csv: its column who (20, 30) matches no document" in app.get(address).words
    assert app.ask("POST", f"{address}/accept").status == 422
    app.post(f"{address}/files/0", role="fields", key_column="code", key_field="who")
    app.post(f"{address}/accept")
    app.add({"b.csv": f"text,who\n{TURKISH},S2\n"})
    app.parse()
    assert [entry.fields["age"] for entry in app.bench.study.parsed.values()] == ["20", "30"]
    assert "age" not in app.records("parsed")[0].meta
    app.get("/count?by=age")
    app.post("/sheet/remove")
    assert "No document has a field 'age'" in app.get("/count?by=age").words


def test_a_text_is_not_added_twice_and_removing_takes_its_parse_too(app):
    app.add({"a.txt": BECAUSE})
    address = app.upload({"a.txt": BECAUSE, "b.txt": TURKISH})
    assert "same name and words: 1" in app.get(address).words
    app.post(f"{address}/accept")
    app.parse()
    assert [document.id for document in app.records("parsed")] == ["a.txt", "b.txt"]
    app.post("/additions/0001/remove")
    for name in ("texts", "parsed"):
        assert [document.id for document in app.records(name)] == ["b.txt"]
