"""The app as it is used: in Chromium, and its editor in Firefox too."""

import json
import shutil
from dataclasses import replace
from urllib.parse import urlsplit

import openpyxl
import pytest
from playwright.sync_api import expect

from hf_discourse import Document, Relation
from hf_discourse.app.study.folder import opened
from hf_discourse.app.study.records import key_of
from hf_discourse.formats.jsonl import read_documents

from app.firefox import firefox_page
from app.running import in_a_thread, until
from support import BECAUSE, LINES, ROOT

TEXT = "👩‍👧 It rained.\r\nSo we stayed 𝒊n.\r\n</script> Roads flood, but we sang."
MARKUP = "<img src=x onerror=alert(1)>"


def at(words):
    return ((TEXT.index(words), TEXT.index(words) + len(words)),)


SO = Relation("Explicit", at("So"), at("It rained"), at("we stayed"), ("Contingency.Cause",), 0.9)
FLOOD = Relation("Implicit", (), at("we stayed"), at("Roads flood"), ("Temporal",), 0.2)
CONTRAST = replace(SO, senses=("Comparison.Contrast",), score=None, edited=True)
PARSED = Document("a", TEXT, (SO, FLOOD), meta={"post": 2**63 + 1})
READER = f"/read/{key_of(PARSED)}"


@pytest.fixture
def folder(tmp_path):
    """A study of one parsed text."""
    with opened(tmp_path / "study") as study:
        study.add("a", [Document(PARSED.id, PARSED.text, meta=PARSED.meta)])
        study.keep_parsed(study.parts()[0], [PARSED])
    return study.folder


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def follow(page, name):
    with page.expect_navigation():
        page.locator(f":is(a, button):has-text('{name}')").first.click()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def drag_over(page, selector):
    box = page.evaluate(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")
    page.mouse.move(box["left"] + 1, box["top"] + 8)
    page.mouse.down()
    page.mouse.move(box["right"] - 1, box["top"] + 8)
    page.mouse.up()


def saved(page, folder):
    until(lambda: page.evaluate("document.getElementById('saved').textContent") == "Saved")
    (document,) = read_documents(folder / "corrected.jsonl")
    return document


def test_a_whole_study_on_a_phone(app, tabs, tmp_path):
    page = tabs(app.url)
    page.set_viewport_size({"width": 390, "height": 780})
    page.fill("textarea", BECAUSE)
    follow(page, "Show its relations")
    press(page, "n")
    assert page.text_content(".connective") == "because" and page.text_content("#meaning")
    follow(page, "Try another text")

    (corpus := tmp_path / "corpus").mkdir()
    for number in range(8):
        (corpus / f"{number}.txt").write_text(f"{BECAUSE}\n\n{LINES[number]} {MARKUP}", "utf-8")
    (corpus / "broken.pdf").write_text("no PDF")
    shutil.copy(ROOT / "tests/formats/printed/libreoffice-columns.pdf", corpus / "printed.pdf")
    groups = ("A", MARKUP)
    rows = "".join(f"{number},{groups[number % 2]}\n" for number in range(8))
    (corpus / "speakers.csv").write_text(f"file,level\n{rows}")
    with page.expect_navigation():
        page.set_input_files("#folder", corpus)
    assert "corpus/broken.pdf: is damaged" in page.text_content(".notice.bad")
    follow(page, "printed.pdf")
    extracted = page.text_content(".extracted")
    follow(page, "Back to your files")
    follow(page, "Add 9 texts and the sheet")
    assert app.records("texts")[-1].text == extracted
    page.click("button.primary")
    page.wait_for_selector("text=All 9 texts are parsed")

    follow(page, "Read the texts")
    page.select_option("[name=where]", f"level={MARKUP}")
    follow(page, "Filter")
    assert page.locator(".rows li").count() == 4
    follow(page, "Search")
    page.fill("[name=connective]", "because")
    with page.expect_navigation():
        press(page, "Enter")
    follow(page, "Open in its text")
    expect(page.locator(".current")).to_have_text("because")
    follow(page, "All texts")

    follow(page, "Check")
    page.fill("[name=words]", "1000")
    page.select_option("[name=by]", "level")
    follow(page, "Draw the sample")
    follow(page, "Start checking")
    while "/check/" in page.url:
        press(page, "n Delete")
        with page.expect_navigation():
            press(page, "v")
    sample = app.records("sample.jsonl")
    assert f"{len(sample)} of {len(sample)} passages checked" in page.text_content("main")

    follow(page, "See the counts")
    assert page.text_content(".verdict").startswith("The corrected figures estimate")
    assert page.eval_on_selector(".figure img", "image => image.naturalWidth") > 0
    row = page.locator(".counts tbody tr", has_text="because · A")
    parsed, corrected = (float(row.locator("td").nth(n).text_content()) for n in (2, 3))
    assert corrected < parsed / 2
    number = int(row.locator("td").nth(1).text_content())
    with page.expect_navigation():
        row.locator("td").nth(1).click()
    assert page.locator(".concordance tbody").count() == number >= 4

    follow(page, "Download")
    files = {}
    for name in ("Table as Excel", "Figure as PNG", "Methods paragraph", "corpus as JSON"):
        with page.expect_download() as download:
            page.get_by_label(name).click()
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        files[path.suffix] = path
    assert "corrected_per_1000" in next(openpyxl.load_workbook(files[".xlsx"]).active.values)
    assert files[".png"].read_bytes().startswith(b"\x89PNG")
    assert "stratified by level" in files[".txt"].read_text(encoding="utf-8")
    assert [d.meta.get("level") for d in read_documents(files[".jsonl"])] == [*groups * 4, None]


def test_the_example_takes_one_click_and_a_dropped_table_is_previewed(app, tabs):
    page = tabs(app.url)
    page.click("text=Open the example essays")
    page.wait_for_selector("text=All 20 texts are parsed")
    follow(page, "Texts")
    with page.expect_navigation():
        page.evaluate(
            """table => {
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([table], "more.csv"));
                dispatchEvent(new DragEvent("drop", { dataTransfer }));
            }""",
            f"title,essay\nRain,{BECAUSE}\n",
        )
    assert page.locator(".chosen").all_text_contents() == ["essay", BECAUSE]
    with page.expect_navigation():
        page.select_option("[name=column]", "title")
    expect(page.locator("[name=column]")).to_be_focused()
    follow(page, "Add 1 text")
    assert app.records("texts")[-1].text == "Rain"


def edit_restart_and_undo(page, folder, models):
    with in_a_thread(folder, models) as app:
        page.goto(app.url + READER)
        press(page, "n s c o n t r n")
        assert saved(page, folder) == replace(PARSED, relations=(CONTRAST, FLOOD))
        press(page, "s ArrowDown Escape ArrowRight ArrowRight ArrowRight a x")
        assert saved(page, folder) == replace(PARSED, relations=(CONTRAST, FLOOD))
        assert "unfinished" in app.get("/read").words
    with in_a_thread(folder, models) as app:
        page.goto(app.url + READER)
        page.click(".invalid")
        press(page, "ArrowLeft Shift+ArrowLeft 1 ArrowRight ArrowRight Shift+ArrowRight 2")
        press(page, "s c o n t r Enter")
        added = replace(CONTRAST, connective=at("but"), arg1=at("Roads flood"), arg2=at("we sang"))
        whole = replace(PARSED, relations=(CONTRAST, FLOOD, added), checked=True)
        assert saved(page, folder) == whole
        drag_over(page, ".text .arg2")
        page.click("#set-arg1")
        assert page.evaluate("document.getElementById('details').textContent").endswith("overlap.")
        assert saved(page, folder) == replace(PARSED, relations=(CONTRAST, FLOOD))
        press(page, "Control+z " * 7)
        assert saved(page, folder) == PARSED
        assert page.evaluate("document.getElementById('undo').disabled")
        assert app.records("parsed") == [PARSED] and "badge" not in app.get("/read").text


def test_each_edit_is_on_disk_and_is_undone_after_a_restart(tabs, folder, models):
    edit_restart_and_undo(tabs("about:blank"), folder, models)


def test_the_editor_in_firefox(folder, models, tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox")
    with firefox_page(program, tmp_path / "profile") as page:
        edit_restart_and_undo(page, folder, models)


@pytest.mark.parametrize("answer", ["take", "refuse"])
def test_a_second_tab_cannot_overwrite_the_first_in_silence(tabs, folder, models, answer):
    with in_a_thread(folder, models) as app:
        first, second = tabs(app.url + READER), tabs(app.url + READER)
        press(first, "n s c o n t r Enter")
        assert saved(first, folder).relations == (CONTRAST, FLOOD)
        press(second, "n Delete")
        expect(second.locator("#trouble")).to_contain_text("changed in another tab")
        assert saved(first, folder).relations == (CONTRAST, FLOOD)
        second.click(f"#{answer}")
        press(second, "x")
        mine = (FLOOD,) if answer == "take" else (CONTRAST, FLOOD)
        assert saved(second, folder) == replace(PARSED, relations=mine, checked=True)
        first.evaluate("dispatchEvent(new Event('focus'))")
        expect(first.locator(".checked")).to_be_checked()


def test_a_failed_save_stays_shown_until_it_has_been_made(tabs, folder, models):
    with in_a_thread(folder, models) as app:
        page = tabs(app.url + READER)
    press(page, "n Delete")
    expect(page.locator("#trouble")).to_contain_text("Not saved: the app does not answer")
    press(page, "n x Escape")
    assert page.is_visible("#trouble") and page.text_content("#saved") == "Not saved"
    assert not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    with in_a_thread(folder, models, urlsplit(app.url).port):
        until((folder / "corrected.jsonl").exists)
        assert saved(page, folder) == replace(PARSED, relations=(FLOOD,), checked=True)
        assert not page.is_visible("#trouble")
        record = json.loads((folder / "corrected.jsonl").read_text(encoding="utf-8"))
        assert len(record["editor"]["history"]["done"]) == 2
