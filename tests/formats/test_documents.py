import zipfile

import pytest

from reading import read

USUAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
MATH = "http://schemas.openxmlformats.org/officeDocument/2006/math"


def word(path, body, styles="", namespace=USUAL):
    def link(kind, target):
        return f'<Relationships><Relationship Type="x/{kind}" Target="{target}"/></Relationships>'

    names = f'xmlns="{namespace}" xmlns:w="{namespace}" xmlns:m="{MATH}"'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("_rels/.rels", link("officeDocument", "/word/main.xml"))
        archive.writestr("word/_rels/main.xml.rels", link("styles", "styles.xml"))
        archive.writestr("word/main.xml", f"<document {names}><body>{body}</body></document>")
        archive.writestr("word/styles.xml", f"<styles {names}>{styles}</styles>")
    return path


def run(text, format=""):
    return f"<r><rPr>{format}</rPr><t>{text}</t></r>"


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.doc", b"\xd0\xcf\x11\xe0", "save it as .docx"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "no password"),
        ("a.docx", b"PK\x03\x04", "save it again as .docx"),
        ("a.html", "<p>çay".encode("cp1254"), "--encoding"),
        ("a.html", "<div id=app></div><script>go()</script>", "copy the text"),
        ("a.html", "<meta charset=utf-8><p>çay".encode("cp1254"), "which the file declares"),
        ("a.html", "<meta charset=klingon><p>a", "'klingon', which is not known"),
        ("a.eml", "Subject: a", "--input-format text"),
        ("a.tex", "\\section{a}", "--input-format text"),
        ("a.conllu", "# text = a\n1 a\n", "a.conllu:2: expected 10 columns"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_with_no_text_to_give_says_what_to_do(tmp_path, name, content, advice):
    assert not read(tmp_path / name, content).refused(name, advice).documents


@pytest.mark.parametrize("namespace", [USUAL, STRICT])
def test_word_gives_headings_tables_and_accepted_changes(tmp_path, namespace):
    body = f"""<p><pPr><tabs><tab/></tabs></pPr>{run("The storm")}</p>
        <p>{run("We left ")}<del><r><delText>as</delText></r></del><ins>{run("because")}</ins>
        {run(" it rained.")}{run("secret", "<vanish/>")}</p><p/>
        <tbl><tr><tc><p>{run("Çünkü")}</p></tc></tr></tbl>"""
    text = read(word(tmp_path / "a.DOCX", body, namespace=namespace)).text
    assert text == "The storm\n\nWe left because it rained.\n\nÇünkü"


def test_word_gives_breaks_formulas_and_drop_caps_as_they_show(tmp_path):
    half = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
    body = f"""<p><pPr><framePr w:dropCap="drop"/></pPr>{run("A")}</p>
        <p>{run("lthough")}<r><br w:type="page"/><sym w:font="Symbol" w:char="F061"/></r>
        <m:oMath><m:r><m:t>=</m:t></m:r>{half}</m:oMath>
        {run(", e")}<r><noBreakHyphen/></r>{run("mail")}<r><br/></r>{run("us.")}</p>"""
    assert read(word(tmp_path / "a.docx", body)).text == "Although α=1/2, e-mail\nus."


def test_word_leaves_out_what_a_style_hides(tmp_path):
    styles = """<style w:styleId="Key"><rPr><vanish/></rPr></style>
        <style w:styleId="Hint"><basedOn w:val="Key"/></style>"""
    body = f"""<p>{run("One.")}{run("no", '<rStyle w:val="Key"/>')}</p>
        <p><pPr><pStyle w:val="Hint"/></pPr>{run("no")}{run("Two.", '<vanish w:val="0"/>')}</p>"""
    assert read(word(tmp_path / "a.docx", body, styles)).text == "One.\n\nTwo."


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.html", '<!-- <meta charset="gbk"> --><meta charset="ISO-8859-9"><p>{}', "cp1254"),
        (
            "a.html",
            '<meta http-equiv=Content-Type content="text/html;charset=gb2312">{}',
            "gb18030",
        ),
        ("a.html", "<meta charset=utf-8><p>{}", "utf-8"),
        ("a.html", "<meta charset=latin-1><p>{}", "utf-16"),
        ("a.xml", '<?xml version="1.0" encoding="cp1254"?><TEI><text>{}</text></TEI>', "cp1254"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n{}", "utf-8"),
        ("a.cha", "@UTF8\n*CHI:\t{}", "utf-8"),
        ("a.md", "{}", "utf-8-sig"),
        ("a.txt", "{}", "utf-16"),
        ("a.txt", "{}", "utf-32"),
        ("a.csv", "\ufefftext\n{}", "utf-16-be"),
        ("a.csv", "text\n{}", "utf-8-sig"),
        ("a.jsonl", '{{"text": "{}"}}', "utf-16"),
    ],
)
@pytest.mark.parametrize("given", ["utf-8", "cp1251"])
def test_a_declared_encoding_comes_first(tmp_path, name, content, encoding, given):
    data = content.format("Yağmur yağdı").encode(encoding)
    assert read(tmp_path / name, data, encoding=given).text == "Yağmur yağdı"


def test_markdown_gives_what_a_reader_sees(tmp_path):
    content = """---
title: No
---
# The *storm* {#top}

We [left](https://example.org/if) **because**
it rained[^1] (https://example.org/so). <!-- no --> ![no](a.png) It cost $5, ~~not~~ or $6.

```python
if a: b
else: c
```

    indented code

$$ a = b $$

- [x] Call `stop` if $x_1$ grows <https://example.org>.

| One | Two |
|---|---|

[^1]: Hard.
"""
    assert read(tmp_path / "a.md", content).text.split("\n\n") == [
        "The storm",
        "We left because it rained. It cost $5, or $6.",
        "Call stop if x_1 grows.",
        "One",
        "Two",
        "Hard.",
    ]
    assert read(tmp_path / "a.md", format="text").text == content


def test_a_page_gives_what_a_browser_shows(tmp_path):
    page = """\ufeff<?xml version="1.0" encoding="latin-1"?><title>No</title><style>p{}</style>
        <h1>Başlık</h1><p>We left be<b>cause</b>\n  it rained &amp; hailed.<!-- no --><p hidden>No
        <ul><li>One<br>two<li>Three</ul><script>no("<p>")</script></html>After"""
    assert read(tmp_path / "a.htm", page).text.split("\n\n") == [
        "Başlık",
        "We left because it rained & hailed.",
        "One\ntwo",
        "Three",
        "After",
    ]
    assert read(tmp_path / "a.htm", "<font>a" * 5000).text == "a" * 5000


def test_conllu_gives_each_document_as_it_was_written(tmp_path):
    def row(id, form, misc="_"):
        return "\t".join([id, form, *"_" * 7, misc]) + "\n"

    content = "# newdoc id = a\n# meta::genre = news\n# text = Hi there.\n" + row("1", "Hi")
    content += "\n# newpar\n" + row("1", "Vino") + row("2-3", "del") + row("2", "de")
    content += row("3", "el") + row("3.1", "x") + row("4", "mar", "SpaceAfter=No") + row("5", ".")
    content += "\n# newdoc id = b\n" + row("1", "Yes")
    assert read(tmp_path / "a.conllu", content.replace("\n", "\r\n")).rows == [
        ("a", "Hi there.\n\nVino del mar.", {"genre": "news"}),
        ("b", "Yes", {}),
    ]
