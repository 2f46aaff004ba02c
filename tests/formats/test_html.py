import io

import pytest

from hf_discourse import Document, Relation
from hf_discourse.formats.html import render, write_documents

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


@pytest.fixture
def page(open_page):
    return open_page(render([DOCUMENT]))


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
    page.goto("about:blank")
    page.set_content(DOCUMENT._repr_html_())
    assert page.frame_locator("iframe").locator(".text").text_content() == TEXT


def test_only_one_level_2_sense_is_kept_over_a_reload_and_the_counts_follow(page):
    page.get_by_label("Only Contingency.Condition", exact=True).click()
    page.reload()
    counts = [page.text_content(f"label:has([value={t}]) b") for t in ("Explicit", "Implicit")]
    assert page.text_content("#shown") == "1" and counts == ["1", "0"]
    page.get_by_label("All senses").click()
    assert page.text_content("#shown") == "2"


def test_a_search_finds_whole_connectives_and_a_filter_the_doubtful(open_page):
    spans = ((0, 3), (4, 9), (10, 14))
    found = [Relation("Explicit", (span,), score=0.3 * n) for n, span in enumerate(spans)]
    page = open_page(render([Document("a", "Ama zaman İÇİN", tuple(found))]))
    assert page.locator(".doubtful").all_text_contents() == ["Ama", "zaman"]
    for query, shown in (("ama", ["Ama"]), ("için", ["İÇİN"]), ("", ["Ama", "zaman", "İÇİN"])):
        page.fill("#query", query)
        assert page.locator(".connective:not(.off)").all_text_contents() == shown
    page.fill("#least", "0.5")
    page.click(".connective:not(.off)")
    assert page.text_content("#details") == "Explicit · confidence 0.60"


def test_a_relation_stays_lit_until_escape_and_copies_with_its_parts_named(page):
    page.evaluate("addEventListener('copy', e => window.copied = e.clipboardData.getData('text'))")
    page.locator(".connective").first.click()
    page.hover("h2")
    page.keyboard.press("Control+c")
    assert page.evaluate("copied").startswith(
        "Connective: If … then\nArg1: we stay\nArg2: it rains"
    )
    assert lit(page) == ["we stay", "it rains"]
    page.keyboard.press("Escape")
    assert lit(page) == ["", ""]


def test_a_small_screen_keeps_room_for_the_text_and_the_focus_in_view(open_page):
    words = tuple(Relation("Explicit", ((40 * n, 40 * n + 2),)) for n in range(30))
    page = open_page(render([Document("a", ("so " + "w " * 18 + " ") * 30, words)]), (320, 568))
    page.locator(".connective").last.focus()
    for _ in range(16):
        page.keyboard.press("Shift+Tab")
    top, focus, bottom = (page.locator(s).bounding_box() for s in ("header", ":focus", "footer"))
    assert top["height"] <= focus["y"] <= bottom["y"] - focus["height"]
    assert top["height"] + bottom["height"] < 568 / 5
    assert page.locator("#next").bounding_box()["height"] >= 44
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_print_lists_the_arguments_and_drops_the_bars(page):
    page.emulate_media(media="print")
    page.wait_for_selector(".printed")
    assert page.locator(".printed td").all_text_contents()[3:6] == [
        "If … then",
        "we stay",
        "it rains",
    ]
    assert not any(map(page.is_visible, ("header", "footer", "aside")))


def test_a_parsed_page_keeps_no_full_path(open_page):
    ids = ("/home/private/texts/a.txt", "/home/private/texts/b/c.txt", "plain/d")
    write_documents([Document(id, "Text.") for id in ids], stream := io.StringIO())
    assert "private" not in stream.getvalue()
    names = open_page(stream.getvalue()).locator("nav a").all_text_contents()
    assert names == ["a.txt", "b/c.txt", "plain/d"]
