"""Joined sheets, indices of cohesion, figures and the methods paragraph."""

import random
import re
from collections import Counter
from statistics import fmean
from xml.etree import ElementTree

import pytest
from PIL import Image

from hf_discourse.exploring.indices import diversity
from hf_discourse.formats.tables.reading import read_table
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import BUNDLED, METRICS, model_label

from support import BECAUSE

TEXT = "It rained [so|Contingency.Cause] they left the town. It was late [but] they ran."
GROUPS = [f"Learners in their first year of study at {place}" for place in ("home", "school")]


@pytest.fixture
def essays(saved, record):
    metas = [{"speaker": f"s{n // 2}", "g": GROUPS[n // 6]} for n in range(12)]
    model = model_label(BUNDLED)
    return saved(*(record(f"/in/e{n}.txt", TEXT, meta=m, model=model) for n, m in enumerate(metas)))


@pytest.fixture
def sheet(tmp_path):
    def written(*lines):
        (tmp_path / "sheet.csv").write_text("\n".join(lines))
        return tmp_path / "sheet.csv"

    return written


@pytest.mark.parametrize(
    ("lines", "words", "documents"),
    [
        (["age,id", "9,/in/e1.txt", "9,in/e2.txt"], [], 2),
        (["File,age", "e1.txt,9", "e2,9"], [], 2),
        (["Speaker,age", "s0,9", "s1,9"], [], 4),
        (["id,who,age", "1,s0,9"], ["--meta-on", "who=speaker"], 2),
    ],
)
def test_a_sheet_is_joined_by_id_file_name_or_field(table, essays, sheet, lines, words, documents):
    rows = table("count", essays, "--meta", sheet(*lines), *words, "--by", "age")
    assert {r["age"]: r["documents"] for r in rows} == {"9": documents, "(none)": 12 - documents}


def test_what_does_not_match_is_reported_or_refused(cli, essays, sheet, saved, record):
    def joined(*lines, parsed=essays):
        return cli("count", parsed, "--meta", sheet(*lines))

    printed = joined("file,age", "e0,9", "e99,9").out
    assert "no row in sheet.csv: 11 (e1.txt" in printed and "no document: 1 (e99)" in printed
    joined("name,age", "x,9").refused("matches no document", "--meta-on")
    joined("file,age", "e0,9", "e0,10").refused("sheet.csv:3", "line 2")
    joined("file,speaker", "e0,s7").refused("sheet.csv:2", "s7", "s0")
    twins = saved(record("a/1.txt", TEXT), record("b/1.txt", TEXT), name="twins.jsonl")
    joined("file,age", "1.txt,9", parsed=twins).refused("a/1.txt", "b/1.txt")


def test_indices_give_each_document_a_row(cli, table, saved, record):
    text = "A [so|Contingency.Cause] b. A [So|Contingency.Purpose] b. A [but] b. A [that is] b."
    first = record("a", text, meta={"length": "long", "level": 2})
    first["relations"][3]["type"] = "AltLex"
    path = saved(first, record("b", "Nothing here."))
    row, empty = table("count", path, "--indices")
    expected = {"document": "a", "meta.length": "long", "level": 2, "length": 13, "connectives": 3}
    expected |= {"per_1000": 230.7692, "distinct": 2, "distinct_pairs": 3, "diversity": 0.6667}
    expected |= {"contingency_per_1000": 153.8462, "contingency_distinct": 1}
    expected |= {"contingency_distinct_pairs": 2, "comparison_distinct": 1, "temporal_distinct": 0}
    assert expected.items() <= row.items() and "uncorrected" in row["caution"]
    assert (empty["per_1000"], empty["distinct"], empty["diversity"]) == (0, 0, None)
    assert cli("count", path, "--indices").out.splitlines()[2].split()[-3:] == ["2", "3", "0.67"]
    cli("count", path, "--indices", "--by", "level").refused("--by")


@pytest.mark.parametrize("uses", [4, 200])
def test_diversity_does_not_grow_with_length(uses):
    chance = random.Random(0)
    found = fmean(diversity(Counter(chance.choices("aabc", k=uses))) for _ in range(1000))
    assert found == pytest.approx(1 - 6 / 16, abs=0.02)


def test_a_workbook_records_how_it_was_made(cli, essays, tmp_path):
    assert cli("count", essays, "--sense", "Cause", "-o", tmp_path / "a.xlsx").code == 0
    for _, row in read_table(tmp_path / "a.xlsx"):
        assert (row["filters"], row["cluster"]) == ("sense Contingency.Cause", "speaker")
        assert row["model"].startswith("bundled@") and "uncorrected" in row["caution"]


def test_figures_have_whole_labels_in_three_formats(cli, essays, saved, record, tmp_path):
    for kind in ("svg", "png", "pdf"):
        target = tmp_path / f"a.{kind}"
        assert (
            cli("count", essays, "--of", "sense", "--of", "type", "--by", "g", "-o", target).code
            == 0
        )
    drawn = "".join("".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext()).split())
    assert all(name.replace(" ", "") in drawn for name in [*GROUPS, "Comparison.Contrast,Explicit"])
    with Image.open(tmp_path / "a.png") as image:
        assert image.width == 1890 and image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert b"/CIDFontType2" in (tmp_path / "a.pdf").read_bytes()
    unassigned = saved(record("a", "A [x\U000e01f5] b."), name="odd.jsonl")
    cli("count", unassigned, "-o", tmp_path / "b.png").refused("no installed font", ".svg")


def test_the_methods_name_the_model_its_accuracy_and_the_tests(cli, essays, saved, record):
    scores = read_json(BUNDLED / METRICS)["scores"]["test"]
    [printed] = cli("count", essays, "--by", "g", "--methods").out.splitlines()
    f1 = f"{100 * scores['gdtb']['connectives']['f1']:.1f} for connectives"
    for words in (model_label(BUNDLED), f1, "12 documents", "speaker (n = 6)", "over 3 rates"):
        assert words in printed
    assert "not been measured" in cli("count", essays, "--methods", "--language", "xx").out
    older = saved(record("a", TEXT, model="bundled@00000000"), name="older.jsonl")
    assert "F1" not in cli("count", older, "--methods").out


def test_the_tables_headings_stay_in_view_on_a_phone(cli, saved, record, open_page, tmp_path):
    text = " ".join(f"A [w{n}] b." for n in range(30))
    path = saved(*(record(str(n), text, meta={"g": GROUPS[n % 2]}) for n in range(6)))
    assert cli("count", path, "--by", "g", "-o", tmp_path / "a.html").code == 0
    page = open_page(tmp_path / "a.html", (390, 700))
    assert page.get_by_text("go by the adjusted p").is_visible()
    assert page.get_by_text("Scroll sideways").is_visible()
    page.locator(".counts").evaluate("table => table.scrollTo(300, 500)")
    frame, heading, name = (
        page.locator(f".counts {part}").last.bounding_box() for part in ("", "th", "td.text")
    )
    assert abs(heading["y"] - frame["y"]) < 3 and abs(name["x"] - frame["x"]) < 3
    assert name["width"] < 195 and page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_parse_names_its_model_and_no_path(cli, table, checkpoint, tmp_path):
    target = tmp_path / "parsed.jsonl"
    assert cli("parse", "--text", BECAUSE, "--model", checkpoint, "-o", target).code == 0
    assert re.fullmatch(rf"{checkpoint.name}@[0-9a-f]{{8}}", table("count", target)[0]["model"])
