import json
from dataclasses import replace

import pytest

from hf_discourse import Document, Relation, load_corpus
from hf_discourse.formats.html import render
from hf_discourse.formats.jsonl import read_documents

TEXT = "\ufeff👩‍👧 It rained.\r\nSo we stayed 𝒊n.\r\n</script>\u2028 Roads flood, but we sang."
META = {"post": 2**63 + 1, "2": 1.0, "1": {"<b>": None}}


def at(words):
    return ((TEXT.index(words), TEXT.index(words) + len(words)),)


SO = Relation(
    "Explicit",
    at("So"),
    at("It rained"),
    at("we stayed"),
    ("Contingency.Cause",),
    0.9,
    (),
    "Result",
)
FLOOD = Relation("Implicit", (), at("we stayed"), at("Roads flood"), ("Temporal",), 0.2)
ALONE = Relation("Explicit", ((0, 3),), (), ((4, 6),), ("Comparison.Contrast",), 0.4)
DOCUMENTS = [
    Document("/texts/a", TEXT, (SO, FLOOD), meta=META, convention="bank"),
    Document("/texts/b", "But no.", unattached=(ALONE,)),
]
# As a drag does it, in the browser's own units.
SELECT = """words => {
    const walk = document.createTreeWalker(document.querySelector(".text"), NodeFilter.SHOW_TEXT);
    const places = [];
    while (walk.nextNode())
        for (let i = 0; i < walk.currentNode.length; i++) places.push([walk.currentNode, i]);
    const start = document.querySelector(".text").textContent.indexOf(words);
    const [node, last] = places[start + words.length - 1];
    getSelection().setBaseAndExtent(...places[start], node, last + 1);
}"""


@pytest.fixture
def page(open_page):
    return open_page(render(DOCUMENTS))


@pytest.fixture
def save(page, tmp_path):
    def saved():
        with page.expect_download() as download:
            page.keyboard.press("Control+s")
        download.value.save_as(tmp_path / "corrected.jsonl")
        return read_documents(tmp_path / "corrected.jsonl")

    return saved


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def warns_on_leaving(page):
    return not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_saving_untouched_gives_the_same_records(page, save):
    assert not warns_on_leaving(page)
    assert json.dumps([d.to_dict() for d in save()]) == json.dumps([d.to_dict() for d in DOCUMENTS])


def test_selected_text_has_pythons_offsets_and_the_file_loads_as_a_corpus(page, save, tmp_path):
    page.click(".connective")
    page.evaluate(SELECT, " we stayed 𝒊n.\r\n")
    page.click("#set-arg2")
    page.select_option("#sense", "Temporal.Asynchronous.Precedence")
    page.locator(".checked").first.check()
    changed = {"senses": ("Temporal.Asynchronous",), "level3": "Precedence", "score": None}
    fixed = replace(SO, arg2=at("we stayed 𝒊n"), edited=True, **changed)
    assert save() == [replace(DOCUMENTS[0], relations=(fixed, FLOOD), checked=True), DOCUMENTS[1]]
    loaded = load_corpus(tmp_path / "corrected.jsonl")["train"][0]
    assert (loaded.relations[0].arg2_text, loaded.meta) == ("we stayed 𝒊n", META)


def test_a_drag_from_another_relations_connective_selects_and_keeps_the_relation(page, save):
    page.locator(".marker").first.click()
    start, end = (page.locator(s).first.bounding_box() for s in (".connective", ".text .arg1"))
    page.mouse.move(start["x"] + 3, start["y"] + 10)
    page.mouse.down()
    page.mouse.move(end["x"] + end["width"] - 1, end["y"] + 10, steps=3)
    page.mouse.up()
    page.keyboard.press("1")
    assert [r.arg1_text for r in save()[0].relations] == ["It rained", "So we stayed"]


def test_a_relation_is_added_by_keys_alone_and_not_saved_while_invalid(page, save):
    press(page, "n n ArrowRight ArrowRight ArrowRight a Control+s")
    assert page.text_content("#message").startswith("Not saved")
    assert page.text_content("#details") == "It needs Arg1, Arg2 and a sense."
    press(page, "ArrowLeft Shift+ArrowLeft 1 ArrowLeft 2 s c o n t r Enter")
    assert page.text_content("#details") == "Arg1 and Arg2 overlap."
    press(page, "ArrowRight ArrowRight Shift+ArrowRight 2 x")
    first = save()[0]
    spans = (at("but"), at("Roads flood"), at("we sang"))
    added = Relation("Explicit", *spans, ("Comparison.Contrast",), edited=True)
    assert first.relations == (SO, FLOOD, added) and first.checked


def test_doubt_orders_the_steps_and_undo_takes_back_each_change(page, save):
    page.select_option("#order", "doubt")
    page.click("#next")
    assert "0.20" in page.text_content("#details")
    page.select_option("#type", "EntRel")
    page.click("#next")
    assert "0.40" in page.text_content("#details")
    press(page, "Delete n")
    assert "0.90" in page.text_content("#details")
    first, second = save()
    assert first.relations[1] == Relation("EntRel", (), FLOOD.arg1, FLOOD.arg2, edited=True)
    assert not second.all_relations
    press(page, "Control+z Control+z")
    assert warns_on_leaving(page) and save() == DOCUMENTS


def test_passing_through_other_types_loses_nothing(page, save):
    press(page, "n t End Enter t Home ArrowDown ArrowDown Enter")
    assert save()[0].relations[0] == replace(SO, type="AltLex", score=None, edited=True)


def test_work_survives_a_reload_and_warns_until_it_is_saved(page, save):
    press(page, "n Delete x")
    page.reload()
    assert warns_on_leaving(page) and page.locator(".checked").first.is_checked()
    assert save()[0].relations == (FLOOD,) and not warns_on_leaving(page)
    page.click("#discard")
    assert save() == DOCUMENTS


def contrast(relation):
    return replace(relation, senses=("Comparison.Contrast",), level3=None, score=None, edited=True)


@pytest.mark.parametrize("way", ["pointer", "keys", "keys and Enter"])
def test_n_goes_on_after_a_sense_is_chosen(page, save, way):
    press(page, "n")
    if way == "pointer":
        page.focus("#sense")
        page.select_option("#sense", "Comparison.Contrast")
    else:
        press(page, "s c o n t r" + " Enter" * ("Enter" in way))
    press(page, "n")
    assert "0.20" in page.text_content("#details")
    assert save()[0].relations == (contrast(SO), FLOOD)


def test_n_goes_on_after_a_type_is_chosen_or_a_list_is_only_opened(page, save):
    press(page, "n")
    page.focus("#type")
    page.select_option("#type", "AltLex")
    press(page, "n")
    page.click("#type")
    press(page, "Enter n")
    assert "0.40" in page.text_content("#details")
    assert [r.type for r in save()[0].relations] == ["AltLex", "Implicit"]
    press(page, "p t n Enter")
    assert save()[0].relations[1].type == "NoRel"


@pytest.mark.parametrize(
    "keys",
    [
        "s c o n t r Enter Control+z",
        "s ArrowDown ArrowDown Enter Control+z",
        "s ArrowDown Escape",
        "s ArrowDown ArrowUp Enter",
        "t ArrowDown ArrowUp Tab",
        "s c o n t r Enter s r e s Enter",
    ],
)
def test_options_that_are_passed_over_change_nothing(page, save, keys):
    press(page, f"n {keys}")
    assert not warns_on_leaving(page) and save() == DOCUMENTS


def test_the_option_that_shows_is_the_one_saved(page, save):
    press(page, "n s c o n t r")
    assert save()[0].relations[0] == contrast(SO)


@pytest.mark.parametrize("way", ["list", "text", "scrolling"])
def test_keys_and_buttons_act_on_the_document_that_was_gone_to(open_page, save, way):
    documents = [replace(DOCUMENTS[0], id=str(n)) for n in range(20)]
    page = open_page(render(documents))

    def go(index):
        page.evaluate("scrollTo(0, 0)")
        page.locator("#d0 .connective").click()
        if way == "list":
            page.locator("nav a").nth(index).click()
        elif way == "text":
            page.click(f"#d{index} .text", position={"x": 2, "y": 10})
        else:
            page.eval_on_selector(f"#d{index}", "section => section.scrollIntoView()")

    target = 1 if way == "text" else 9
    go(target)
    press(page, "Delete")
    assert page.text_content("#message") == "Choose a relation first."
    press(page, "x")
    go(target)
    page.click("#add")
    assert page.locator(f"#d{target} .invalid.current").count() == 1
    press(page, "Delete")
    go(target)
    press(page, "n Delete")
    documents[target] = replace(documents[target], relations=(FLOOD,), checked=True)
    assert save() == documents


def test_what_is_undone_is_brought_on_screen(open_page):
    page = open_page(render([replace(DOCUMENTS[0], id=str(n)) for n in range(20)]))
    press(page, "x")
    page.locator("nav a").last.click()
    press(page, "Control+z")
    assert page.text_content("#message") == "Undid a change in 0."
    assert page.locator("#d0").bounding_box()["y"] > 0


def test_arg1_returns_when_it_is_in_the_text_after_all(page, save):
    press(page, "n")
    page.check("#unattached")
    assert save()[0].unattached == (replace(SO, arg1=(), score=None, edited=True),)
    page.uncheck("#unattached")
    assert save() == DOCUMENTS


def test_an_argument_keeps_its_signs_and_paired_marks(open_page, save):
    kept = [
        'He said "go home"',
        "it rained 50%",
        "%50 arttı",
        "-5 (or so)",
        "他说：“走。”",
        "« oui »",
    ]
    cases = {words: words for words in kept} | {
        ", it's late.) ": "it's late",
        '"Go" he said."': '"Go" he said',
    }
    text = "So " + " | ".join(cases)
    page = open_page(render([Document("a", text, (Relation("Explicit", ((0, 2),)),))]))
    press(page, "n")
    for selected, expected in cases.items():
        page.evaluate(SELECT, selected)
        press(page, "2")
        assert "".join(page.locator(".text .arg2").all_text_contents()) == expected
    press(page, "ArrowRight ArrowRight" + " Shift+ArrowRight" * 3 + " 1")
    assert "".join(page.locator(".text .arg1").all_text_contents()) == kept[0]


@pytest.mark.parametrize("connective", ["", "but"])
def test_a_double_click_adds_one_relation(page, connective):
    if connective:
        page.evaluate(SELECT, connective)
    page.dblclick("#add")
    assert page.text_content("#total") == "4"


def test_each_save_is_named_and_the_names_sort_by_age(page):
    names = []
    for _ in range(3):
        with page.expect_download() as download:
            press(page, "x Control+s")
        names.append(download.value.suggested_filename)
        assert f"Downloaded {names[-1]}," in page.text_content("#message")
    assert names[0] == "corrected.jsonl" and names[1] < names[2]
    assert "newest" in page.text_content("#message")


def test_a_page_made_from_any_save_takes_up_the_later_changes(page, save, open_page):
    press(page, "n s c o n t r Enter")
    older = save()
    press(page, "x")
    newer = save()
    press(page, "n Delete")
    for saved in (newer, older):
        open_page(render(saved))
        assert warns_on_leaving(page) and not page.is_visible("#offer")
    assert save() == [replace(newer[0], relations=(contrast(SO),)), DOCUMENTS[1]]


@pytest.mark.parametrize("answer", ["take", "refuse"])
def test_unsaved_work_is_offered_to_another_parse_and_never_forced_on_it(
    page, save, open_page, answer
):
    press(page, "n Delete")
    again = [replace(DOCUMENTS[0], relations=(replace(SO, score=0.8),))]
    open_page(render(again))
    assert save() == again and page.text_content("#offered") == "a"
    page.click(f"#{answer}")
    page.reload()
    assert not page.is_visible("#offer")
    assert save()[0].relations == ((FLOOD,) if answer == "take" else again[0].relations)
    open_page(render(DOCUMENTS))
    assert save()[0].relations == (FLOOD,)


def test_undo_and_redo_outlive_a_reload(page, save):
    press(page, "n s c o n t r n Delete x Control+z")
    page.reload()
    press(page, "Control+z Control+z")
    assert not warns_on_leaving(page) and save() == DOCUMENTS
    page.reload()
    press(page, "Control+y Control+y Control+y")
    assert save()[0] == replace(DOCUMENTS[0], relations=(contrast(SO),), checked=True)


def test_full_storage_is_reported_and_loses_nothing(page, save):
    press(page, "x")
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    press(page, "n Delete n")
    page.evaluate("dispatchEvent(new Event('storage'))")
    assert "cannot keep your work" in page.text_content("#trouble") and warns_on_leaving(page)
    assert save()[0].relations == (FLOOD,)


def test_only_documents_near_the_screen_are_drawn(open_page):
    page = open_page(render([replace(DOCUMENTS[0], id=str(n)) for n in range(300)]))
    page.locator("nav a").last.click()
    page.wait_for_selector("#d299 .connective")
    assert page.locator(".connective").count() < 60 and page.text_content("#total") == "600"
