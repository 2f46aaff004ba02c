import zlib

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from reading import read


def pdf(*pages, trailer=""):
    """Each page is its drawing commands."""
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for page in pages:
        packed = zlib.compress(page.encode())
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 400]/Resources<</Font<</F 3 0 R>>>>"
            b"/Contents %d 0 R>>" % (len(objects) + 2),
            b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (len(packed), packed),
        ]
    data, table = b"%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    end = f"xref\n0 {size}\n{table}trailer\n<</Size {size}/Root 1 0 R{trailer}>>\n"
    return data + f"{end}startxref\n{len(data)}\n%%EOF\n".encode()


def line(text, y, x=40, size=10):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n"


@pytest.mark.parametrize("step", [12, 24])
def test_a_pdf_paragraph_runs_over_lines_and_pages(tmp_path, step):
    head = "Weather Notes"
    first = [
        line(head, 385, size=8) + line("The storm", 350, size=16) + line("1", 20, 200),
        line("The match was called off early in the day be-", 320, 60),
        line("cause the pitch was flooded by the heavy rains.", 320 - step),
        line("The fans did not leave the ground, although", 320 - 2 * step, 60),
    ]
    second = line(head, 385, size=8) + line("it was cold.", 350) + line("2", 20, 200)
    assert read(tmp_path / "a.pdf", pdf("".join(first), second)).text.split("\n\n") == [
        "The storm",
        "The match was called off early in the day because the pitch was flooded by the "
        "heavy rains.",
        "The fans did not leave the ground, although it was cold.",
    ]


PICTURE = "q 400 0 0 400 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"
LOCKED = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'0' * 64}>/U<{'0' * 64}>>>"


def test_a_scanned_page_among_others_is_pointed_out(tmp_path):
    result = read(tmp_path / "a.pdf", pdf(line("It rained.", 300), PICTURE))
    assert result.text == "It rained." and "page 2" in result.notes[0]


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.pdf", pdf(PICTURE), "run OCR"),
        ("a.pdf", pdf(line("a", 9), trailer=LOCKED), "no password"),
        ("a.pdf", pdf(line("a", 9))[:-90], "download it again"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "save it as .docx"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "no password"),
        ("a.docx", b"PK\x03\x04", "save it again as .docx"),
        ("a.html", "<p>çay".encode("cp1254"), "--encoding"),
        ("a.html", "<div id=app></div><script>go()</script>", "copy the text"),
        ("a.conllu", "# text = a\n1 a\n", "a.conllu:2: expected 10 columns"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_with_no_text_to_give_says_what_to_do(tmp_path, name, content, advice):
    assert not read(tmp_path / name, content).refused(name, advice).documents


def test_word_gives_headings_tables_and_accepted_changes(tmp_path):
    document = docx.Document()
    document.add_heading("The storm")
    paragraph = document.add_paragraph("We left ")
    for tag, kind, words in (("del", "delText", "as"), ("ins", "t", "because")):
        change = f"<w:{tag} {nsdecls('w')}><w:r><w:{kind}>{words}</w:{kind}></w:r></w:{tag}>"
        paragraph._p.append(parse_xml(change))
    paragraph.add_run(" it rained.")
    paragraph.add_run("secret").font.hidden = True
    document.add_paragraph()
    document.add_table(1, 1).cell(0, 0).text = "Çünkü"
    document.save(tmp_path / "a.DOCX")
    assert read(tmp_path / "a.DOCX").text == "The storm\n\nWe left because it rained.\n\nÇünkü"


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
