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
    show_print(page)
    assert page.locator(".printed td").all_text_contents()[3:6] == [
        "If … then",
        "we stay",
        "it rains",
    ]
    assert not any(map(page.is_visible, ("header", "footer", "aside")))


def show_print(page):
    page.emulate_media(media="print")
    page.wait_for_selector(".printed")


def left_of(node, words):
    """Where some words of an element stand on the screen."""
    script = """(node, words) => {
        const walk = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
        while (!walk.nextNode().data.includes(words));
        const [range, start] = [new Range(), walk.currentNode.data.indexOf(words)];
        range.setStart(walk.currentNode, start);
        range.setEnd(walk.currentNode, start + words.length);
        return range.getBoundingClientRect().left;
    }"""
    return node.evaluate(script, words)


@pytest.fixture
def arabic(open_page):
    relation = Relation("Explicit", ((18, 21),), ((0, 17),), ((22, 30),), ("Temporal",))
    return open_page(render([Document("a", "BBC تلغي المباراة إذا نزل مطر.", (relation,))]))


def test_arabic_that_opens_with_a_latin_word_runs_right_to_left(arabic):
    places = [left_of(arabic.locator(".text"), w) for w in ("BBC", "تلغي", "إذا", "مطر")]
    assert places == sorted(places, reverse=True)
    arabic.keyboard.press("n")
    arabic.keyboard.press("ArrowLeft")
    assert arabic.evaluate("getSelection().toString()") == "إذا"
    show_print(arabic)
    arg1 = arabic.locator(".printed td").nth(4)
    assert left_of(arg1, "BBC") > left_of(arg1, "تلغي")


def test_an_arabic_keyboard_steps_and_finds_a_word_without_its_hamza(arabic):
    arabic.dispatch_event("body", "keydown", {"key": "ى", "code": "KeyN"})
    assert arabic.text_content(".current") == "إذا"
    for query, shown in (("اذا", "1"), ("إِذَا", "1"), ("اذن", "0")):
        arabic.fill("#query", query)
        assert arabic.text_content("#shown") == shown


def test_a_long_address_leaves_every_printed_column_on_the_page(open_page):
    text = f"So see https://example.org/{'a' * 300}"
    relation = Relation("Explicit", ((0, 2),), ((3, len(text)),), (), ("Contingency.Cause",))
    page = open_page(render([Document("a", text, (relation,))]), (680, 900))
    show_print(page)
    boxes = [title.bounding_box() for title in page.locator(".printed th").all()]
    assert len(boxes) == 7 and boxes[-1]["x"] + boxes[-1]["width"] <= 680
    assert page.locator(".printed td").nth(2).text_content() == "Contingency.Cause"


def test_a_second_sense_is_filtered_and_counted_like_the_first(open_page):
    senses = ("Contingency.Purpose", "Contingency.Cause")
    relations = (Relation("Explicit", ((0, 2),), senses=senses), Relation("Explicit", ((3, 5),)))
    page = open_page(render([Document("a", "so as", relations)]))
    names = ("Contingency", *senses)
    assert [page.text_content(f"label:has([value='{n}']) b") for n in names] == ["1", "1", "1"]
    page.get_by_label("Only Contingency.Cause", exact=True).click()
    assert page.locator(".connective:not(.off)").all_text_contents() == ["so"]


def test_a_phone_says_which_colour_is_which_argument(open_page):
    page = open_page(render([DOCUMENT]), (390, 800))
    assert page.is_visible("footer .arg1") and page.is_visible("footer .arg2")


def test_a_hovered_relation_is_copied(page):
    page.evaluate("addEventListener('copy', e => window.copied = e.clipboardData.getData('text'))")
    page.hover(".marker")
    page.keyboard.press("Control+c")
    assert page.evaluate("copied").startswith("Arg1: If it rains, then we stay\nArg2: Roads flood")


def test_a_parsed_page_keeps_no_full_path(open_page):
    ids = ("/home/private/texts/a.txt", "/home/private/texts/b/c.txt", "plain/d")
    write_documents([Document(id, "Text.") for id in ids], stream := io.StringIO())
    assert "private" not in stream.getvalue()
    names = open_page(stream.getvalue()).locator("nav a").all_text_contents()
    assert names == ["a.txt", "b/c.txt", "plain/d"]
