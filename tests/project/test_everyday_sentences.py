"""Model-written sentences that a newcomer might type. None of them is trained on."""

import pytest
from transformers import pipeline

from support import texts

pytestmark = pytest.mark.real


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("However, the results were not significant.", [("However", "Comparison")]),
        (
            "On the one hand, the job pays well. On the other hand, the hours are long.",
            [("On the one hand … On the other hand", "Contrast")],
        ),
        ("Yağmur yağarsa pikniğe gitmeyeceğiz.", [("yağarsa", "Condition")]),
        ("Çok yorulsa da çalışmayı bırakmadı.", [("yorulsa da", "Concession")]),
        ("Kapıyı iterek açtı.", [("iterek", "Manner")]),
        ("Yağmur yağdığından dolayı plan değişti.", [("dolayı", "Cause")]),
        ("aradim ama acmadin", [("ama", "Concession")]),
        ("YAĞMUR YAĞDIĞI İÇİN MAÇ İPTAL EDİLDİ.", [("İÇİN", "Cause")]),
        ("由于下雨，因此比赛取消了。", [("由于 … 因此", "Cause")]),
        ("他之所以迟到，是因为路上堵车。", [("之所以 … 是因为", "Cause")]),
        ("要么你去，要么我去。", [("要么 … 要么", "Disjunction")]),
        ("Eğer erken gelirsen birlikte yemek yeriz.", [("gelirsen", "Condition")]),
        (
            "因为风太大 所以渡轮停航了 但是乘客仍然留在码头",
            [("因为 … 所以", "Cause"), ("但是", "Concession")],
        ),
        (
            "Cars are expensive. What is more, they pollute the air.",
            [("What is more", "Conjunction")],
        ),
        ("Exports rose sharply. Conversely, imports fell.", [("Conversely", "Contrast")]),
        (
            "Smoking kills thousands. Therefore, the government should ban smoking.",
            [("Therefore", "Cause")],
        ),
    ],
)
def test_connectives_and_senses(bundled, text, expected):
    found = bundled.parse(text).all_relations
    assert [r.connective_text for r in found] == [connective for connective, _ in expected]
    assert all(sense in r.senses[0] for r, (_, sense) in zip(found, expected, strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "However, the results were not significant.",
            ("However", "", "the results were not significant"),
        ),
        (
            "Zil çalınca öğrenciler bahçeye koştu.",
            ("çalınca", "öğrenciler bahçeye koştu", "Zil çalınca"),
        ),
        (
            "i missed class cuz i was sick\nwhats for dinner\npizza",
            ("cuz", "i missed class", "i was sick"),
        ),
        (
            "Packing list\n- Bring a warm coat\n- Charge the lamp before you leave",
            ("before", "Charge the lamp", "you leave"),
        ),
        ("$5 fares ended because costs rose 20%.", ("because", "$5 fares ended", "costs rose 20%")),
        (
            "Almanya II. Dünya Savaşı bittikten sonra ikiye bölündü.",
            ("sonra", "ikiye bölündü", "Almanya II. Dünya Savaşı bittikten"),
        ),
    ],
)
def test_arguments(bundled, text, expected):
    assert [texts(r) for r in bundled.parse(text).all_relations if r.connective] == [expected]


def test_brackets_are_balanced(bundled):
    [found] = bundled.parse("The firm (a bakery) closed because the rent rose (again).").relations
    assert found.arg1_text == "The firm (a bakery) closed"
    assert found.arg2_text == "the rent rose (again)"


def test_a_script_without_spaces_is_read(bundled):
    [found] = bundled.parse("เราอยู่บ้านเพราะฝนตกหนัก").relations
    assert (texts(found), found.senses) == (
        ("เพราะ", "เราอยู่บ้าน", "ฝนตกหนัก"),
        ("Contingency.Cause",),
    )


def test_an_elided_connective_keeps_its_apostrophe(bundled):
    assert bundled.parse("S'il fait beau, on ira à la plage.").relations[0].connective_text == "S'"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I was so tired that I fell asleep at my desk.", ("so … that", "Result")),
        ("Had I known, I would have stayed home.", ("Had", "Arg2-as-cond")),
    ],
)
def test_a_construction_is_an_altlex(bundled, text, expected):
    [found] = bundled.parse(text).relations
    assert (found.type, found.connective_text, found.level3) == ("AltLex", *expected)


def test_no_relation_runs_backward(bundled):
    relations = bundled.parse("ANNA: Why did you leave?\nTOM: Because I was tired.").relations
    assert relations and all(r.type != "NoRel" and r.arg1 < r.arg2 for r in relations)


def test_headings_stay_out_of_arguments(bundled):
    relations = bundled.parse("Methods\nWe tested sixty students.\nResults\nScores rose.").relations
    arguments = {text for r in relations for text in (r.arg1_text, r.arg2_text)}
    assert arguments <= {"We tested sixty students", "Scores rose"}


def test_the_stock_pipeline_gives_whole_words(exported):
    tag = pipeline("token-classification", str(exported), aggregation_strategy="simple", stride=32)
    for text, word in (
        ("Kapı kilitlenince dışarıda kaldık.", "kilitlenince"),
        ("It was late. Nevertheless, we went on.", "Nevertheless"),
    ):
        assert [text[span["start"] : span["end"]].strip() for span in tag(text)] == [word]
