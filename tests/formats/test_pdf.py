import json
import zlib
from pathlib import Path

import pytest

from reading import read

PRINTED = Path(__file__).parent / "printed"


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
    ("content", "advice"),
    [
        (pdf(PICTURE), "run OCR"),
        (pdf(PICTURE + line("Downloaded from the university library on 3 March", 9)), "run OCR"),
        (pdf(line("a", 9), trailer=LOCKED), "no password"),
        (pdf(line("a", 9))[:-90], "download it again"),
        ((PRINTED / "arabic.pdf").read_bytes(), "right-to-left"),
    ],
    ids=["scan", "stamped scan", "locked", "cut", "Arabic"],
)
def test_a_pdf_with_no_text_to_give_says_what_to_do(tmp_path, content, advice):
    assert not read(tmp_path / "a.pdf", content).refused("a.pdf", advice).documents


def test_a_broken_stream_is_refused_with_its_page(tmp_path):
    second = "".join(line(f"It rained on day {n * n}.", 390 - 12 * n) for n in range(30))
    data = bytearray(pdf(line("It was dry.", 300), second))
    data[data.rindex(b"endstream") - 40] ^= 0xFF
    read(tmp_path / "a.pdf", bytes(data)).refused("page 2")


def lines(*texts, top=340):
    return "".join(line(text, top - 12 * number) for number, text in enumerate(texts))


@pytest.mark.parametrize(
    ("before", "after", "joined"),
    [
        ("long-", "term", "long-term"),
        ("conse-", "quently", "consequently"),
        ("with-", "out", "without"),
        ("non-", "European", "non-European"),
        ("pre-", "and", "pre- and"),
        ("1990-", "95", "1990-95"),
    ],
)
def test_a_hyphen_stays_only_where_it_belongs(tmp_path, before, after, joined):
    page = lines(f"We dropped the plan and the {before}", f"{after} costs of the rest of it.")
    expected = f"We dropped the plan and the {joined} costs of the rest of it."
    assert read(tmp_path / "a.pdf", pdf(page)).text == expected


def test_line_numbers_heads_and_footnotes_stay_out_of_sentences(tmp_path):
    def page(number, *texts):
        head = line(f"Chapter {'AB'[number - 1]} {number}", 385) + line("Weather Notes", 373)
        numbers = (line(3 * number + n, 340 - 12 * n, x=15) for n in range(3))
        return head + lines(*texts) + "".join(numbers)

    first = page(
        1,
        "The match was called off after",
        "12 minutes because the pitch",
        "lay under water, although the",
    )
    second = page(
        2, "Mayor had promised that it was", "dry. Nobody left the ground in", "the rain."
    )
    content = pdf(first + line("1 It often does.", 40, size=8), second)
    assert read(tmp_path / "a.pdf", content).text.split("\n\n") == [
        "The match was called off after 12 minutes because the pitch lay under water, although "
        "the Mayor had promised that it was dry. Nobody left the ground in the rain.",
        "1 It often does.",
    ]


def test_headings_on_two_pages_stay_with_their_text(tmp_path):
    first = line("1 Aims", 360, size=14) + lines("We wanted to see how much it", "rains here.")
    second = line("2 Ways", 300, size=14) + lines("So we put out a bucket.", top=280)
    assert read(tmp_path / "a.pdf", pdf(first, second)).text.split("\n\n") == [
        *("1 Aims", "We wanted to see how much it rains here."),
        *("2 Ways", "So we put out a bucket."),
    ]


def test_columns_that_are_written_across_are_read_down(tmp_path):
    left = [
        "The match was called off after",
        "an hour because the whole pitch",
        "lay under water, although the",
        "mayor had promised everyone",
    ]
    right = [
        "that it would be dry by noon and",
        "that the new drains would cope",
        "with any storm that the autumn",
        "could bring to our little town.",
    ]
    page = "".join(
        line(a, 300 - 12 * n) + line(b, 300 - 12 * n, x=210)
        for n, (a, b) in enumerate(zip(left, right, strict=True))
    )
    assert read(tmp_path / "a.pdf", pdf(page)).text == " ".join(left + right)


def test_letters_that_are_drawn_twice_are_read_once(tmp_path):
    page = line("because", 300) + line("because", 300, x=40.3) + line("it is off.", 300, x=82)
    assert read(tmp_path / "a.pdf", pdf(page)).text == "because it is off."


@pytest.mark.parametrize("path", sorted(PRINTED.glob("*.json")), ids=lambda path: path.stem)
def test_what_a_program_printed_comes_back_whole(path):
    paragraphs = json.loads(path.read_text("utf-8"))
    assert read(path.with_suffix(".pdf")).text.split("\n\n") == paragraphs
