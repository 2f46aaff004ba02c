"""The pages of `search` and `compare`, in a browser."""

import pytest


@pytest.fixture
def page_of(cli, open_page, tmp_path):
    def opened(*words, size=(1280, 720)):
        result = cli(*words, "-o", tmp_path / "answer.html")
        assert result.code == 0, result.err
        return open_page(tmp_path / "answer.html", size)

    return opened


def one_relation(text, connective, arg1, arg2, sense="Contingency.Cause", type="Explicit"):
    parts = {"connective": connective.split("…"), "arg1": [arg1], "arg2": [arg2]}
    spans = {
        name: [[text.index(words), text.index(words) + len(words)] for words in each]
        for name, each in parts.items()
    }
    return {"id": "a", "text": text, "relations": [{"type": type, "senses": [sense], **spans}]}


def boxes(page):
    return [page.locator(s).first.bounding_box() for s in (".before span", ".node", ".after span")]


def test_a_hit_reads_across_on_one_line_and_wraps_on_a_phone(page_of, saved, record):
    path = saved(record("a", "word\n" * 60 + "[and] " + "more " * 60 + "."))
    page = page_of("search", path, "--context", 200)
    before, node, after = boxes(page)
    assert before["y"] == node["y"] == after["y"] and before["height"] == after["height"] < 30
    assert 0 < node["x"] - before["x"] - before["width"] < 20
    assert 0 < after["x"] - node["x"] - node["width"] < 20
    assert page.evaluate("document.documentElement.scrollWidth") == 1280
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert boxes(page)[0]["height"] > 30


def test_headings_sort_as_the_command_does(page_of, table, saved, record):
    texts = ("A go [so] in to.", "B go, [so] inch.", "C [So] in a.", "D goat [so] 10 ılık.")
    texts += ("乙一 [所以] 下.", "一乙 [所以] 上.", "E [so] 9 iş.", "E [so] 9 iş.")
    path = saved(*(record(str(n), text, 1 - n / 10) for n, text in enumerate(texts)))
    page = page_of("search", path, "--sort", "score")
    for order in ("after", "before", "connective", "sense", "score"):
        page.get_by_role("button", name=order).click()
        shown = page.eval_on_selector_all("tbody", "all => all.map(line => line.dataset.document)")
        assert shown == [row["document"] for row in table("search", path, "--sort", order)]


def test_arabic_context_stands_on_its_own_sides(page_of, saved, record):
    page = page_of("search", saved(record("a", "BBC تلغي المباراة [إذا] نزل المطر.")))
    before, node, after = boxes(page)
    assert after["x"] < node["x"] < before["x"]
    assert page.locator("th").all_text_contents()[:3] == ["After", "Connective", "Before"]


def test_the_words_between_a_pair_are_kept_and_a_sense_is_plain(page_of, cli, table, saved):
    text = "Önce yemek yedik, sonra çıktık."
    path = saved(one_relation(text, "Önce…sonra", "yemek yedik", "çıktık"))
    page = page_of("search", path)
    assert page.text_content(".line") == text
    assert page.locator(".line .connective").all_text_contents() == ["Önce", "sonra"]
    assert page.text_content(".sense") == "Contingency.Cause"
    assert table("search", path)[0]["after"] == text[5:] and text[5:] in cli("search", path).out


def test_a_disagreement_is_quoted_as_written_with_the_differing_label_first(
    page_of, cli, table, saved, tmp_path
):
    text = "Sabahtı. Ali gelince çıktık. Bitti."
    paths = []
    for folder, sense in (("ayşe", "Temporal.Synchronous"), ("can", "Contingency.Cause")):
        (tmp_path / folder).mkdir()
        record = one_relation(text, "gelince", "çıktık", "Ali gelince", sense)
        paths.append(saved(record, name=f"{folder}/corrected.jsonl"))
    page = page_of("compare", *paths)
    assert page.text_content("h1") == "Agreement of ayşe/corrected.jsonl and can/corrected.jsonl"
    assert page.locator("td [dir]").all_text_contents() == [text, text]
    assert page.text_content("[data-side=A] .about") == "Temporal.Synchronous · Explicit"
    assert page.locator("[data-side] b").all_text_contents()[1] == "Contingency.Cause"
    assert page.locator("p :is(.connective, .arg1, .arg2)").count() == 3
    assert "Sabahtı. {Arg2: Ali [gelince]} {Arg1: çıktık}. Bitti." in cli("compare", *paths).out
    assert table("compare", *paths)[0]["context"] == text


def test_a_connective_with_no_arguments_has_its_context(page_of, saved):
    marked = {"type": "Explicit", "connective": [[8, 11]]}
    sides = [
        saved({"id": "a", "text": "We sang and danced.", "relations": relations}, name=name)
        for name, relations in (("a.jsonl", [marked]), ("b.jsonl", []))
    ]
    page = page_of("compare", *sides, size=(390, 800))
    assert page.text_content("[data-side=A] [dir]") == "We sang and danced."
    assert page.text_content("[data-side=B]").strip() == "no relation"
    assert page.evaluate("document.documentElement.scrollWidth") == 390
