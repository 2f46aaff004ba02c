import shutil

import pytest
from playwright.sync_api import sync_playwright

from hf_discourse import Document, Relation
from hf_discourse.formats.html import render

TEXT = "👍 If it rains, then we stay. <script>alert(1)</script> Roads flood."
DOCUMENT = Document(
    "<img src=x onerror=alert(1)>",
    TEXT,
    (
        Relation(
            "Explicit", ((2, 4), (15, 19)), ((20, 27),), ((5, 13),), ("Contingency.Condition",)
        ),
        Relation("Implicit", (), ((2, 27),), ((55, 66),), ("Expansion.Conjunction",), 0.5),
    ),
)


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    page = browser.new_page()
    trouble = []
    for event in ("request", "pageerror", "dialog"):
        page.on(event, lambda item: trouble.append(item))
    page.set_content(render([DOCUMENT]))
    yield page
    assert not trouble


def lit(page):
    return [
        "".join(page.locator(f".text .{name}").all_text_contents()) for name in ("arg1", "arg2")
    ]


def test_text_stays_text(page):
    assert page.text_content(".text") == TEXT and page.text_content("h2") == DOCUMENT.id


def test_hover_lights_both_arguments_from_either_half(page):
    for half in page.locator(".connective").all():
        half.hover()
        assert lit(page) == ["we stay", "it rains"]
    page.hover("h2")
    assert lit(page) == ["", ""]


def test_the_keyboard_reaches_a_relation_without_a_connective(page):
    page.locator(".connective").last.focus()
    page.keyboard.press("Tab")
    assert lit(page) == ["If it rains, then we stay", "Roads flood"]
    assert "Expansion.Conjunction" in page.text_content("#details")


def test_filters_hide_relations_and_count_them(page):
    def colour():
        return page.eval_on_selector(".connective", "e => getComputedStyle(e).backgroundColor")

    coloured = colour()
    page.uncheck("input[value=Implicit]")
    assert page.text_content("#shown") == "1" and not page.is_visible(".marker")
    page.uncheck("input[value=Contingency]")
    assert page.text_content("#shown") == "0" and colour() != coloured


def test_a_document_draws_itself_in_a_notebook(page):
    page.set_content(DOCUMENT._repr_html_())
    assert page.frame_locator("iframe").locator(".text").text_content() == TEXT
