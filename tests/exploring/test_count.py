import random
from xml.etree import ElementTree

import numpy as np
import pytest

from hf_discourse.exploring.connectives import key_of
from hf_discourse.exploring.converbs import converb_suffix
from hf_discourse.exploring.rates import log_likelihood, log_ratio


@pytest.fixture
def essays(saved, record):
    return saved(
        record("a", "[AYRICA] geldi. Gitti [ama] döndü.", meta={"level": 2}),
        record("b", "Hiç bağlaç yok burada, hiç.", meta={"level": 2.0}),
        record("c", "Geldi [ayrıca] oturdu. Onun [İÇİN|Contingency.Cause.Reason] kaldı.", 0.4),
        record("d", "Eve [gelince] uyudu, ışığı [görünce] kalktı [için] o.", meta={"level": 10}),
    )


def counts(rows, of="connective"):
    return {row[of]: row["count"] for row in rows}


def test_case_is_folded_and_empty_documents_and_unattached_connectives_count(table, essays):
    rows = table("count", essays)
    assert counts(rows) == {
        "(all)": 7,
        "ayrıca": 2,
        "için": 2,
        "ama": 1,
        "gelince": 1,
        "görünce": 1,
    }
    assert (rows[1]["length"], rows[1]["documents"], rows[1]["per_1000"]) == (24, 4, 83.3333)
    assert rows[1]["caution"] == "7 of 7 relations are uncorrected predictions."


def test_groups_are_in_natural_order_with_their_zeros_and_contrasts(table, essays):
    rows = table("count", essays, "--by", "level", "--connective", "AMA")[1::2]
    assert [(r["level"], r["count"], r["length"]) for r in rows] == [
        ("2", 1, 10),
        ("10", 0, 8),
        ("(none)", 0, 6),
    ]
    assert (rows[1]["reference"], rows[1]["difference"], rows[1]["low"]) == ("2", -100, None)
    rows = table("count", essays, "--by", "document", "--of", "type")[::2]
    assert counts(rows, "document") == {"a": 2, "b": 0, "c": 2, "d": 3}


@pytest.mark.parametrize(
    ("words", "total"),
    [
        (["--sense", "contingency"], 1),
        (["--sense", "Cause.Reason"], 1),
        (["--sense", "Result"], 0),
        (["--type", "implicit"], 0),
        (["--min-score", 0.5], 5),
        (["--where", "level=2"], 2),
        (["--where", "level=2", "--where", "level=10", "--connective", "-inca"], 2),
    ],
)
def test_filters(table, essays, words, total):
    assert table("count", essays, *words)[0]["count"] == total


def test_suffixes_and_lexicons_group(table, essays, tmp_path):
    assert counts(table("count", essays, "--suffixes"))["-IncA"] == 2
    (tmp_path / "list.txt").write_text("Ama\n-ince\n")
    listed = counts(table("count", essays, "--lexicon", tmp_path / "list.txt"))
    assert listed == {"(all)": 7, "(not listed)": 5, "ama": 1, "-ince": 1}
    (tmp_path / "own.csv").write_text("Connective;Group\nama;free\nayrıca;free\n-IncA;bound\n")
    grouped = counts(table("count", essays, "--lexicon", tmp_path / "own.csv"))
    assert grouped == {"(all)": 7, "free": 3, "bound": 2, "(not listed)": 2}


@pytest.mark.parametrize(
    ("phrase", "suffix"),
    [
        ("OKUYUNCA", "-IncA"),
        ("geldiğimizde", "-DIğIndA"),
        ("bilseniz bile", "-sA"),
        ("gelir gelmez", "-Ir -mAz"),
        ("olduğu için", "-DIğI"),
        *((word, None) for word in ("ayrıca", "oysa", "sonuç olarak", "ise", "önce", "ancak")),
    ],
)
def test_converbs(phrase, suffix):
    assert converb_suffix(key_of(phrase)) == suffix


def test_english_keeps_its_i_and_chinese_is_counted_in_characters(table, saved, record, cli):
    path = saved(record("en", "Go [If] so [because] it is."), record("zh", "下雨，[所以] 不去了."))
    rows = table("count", path, "--by", "document", "--suffixes")
    assert {row["connective"] for row in rows} == {"(all)", "if", "because", "所以"}
    assert {(row["length"], row["unit"]) for row in rows} == {(6, "words"), (7, "characters")}
    assert "cannot be compared" in cli("count", path).out


def test_the_statistics_are_those_of_their_definitions():
    expected = 2 * (30 * np.log(30 / (40 / 3)) + 10 * np.log(10 / (80 / 3)))
    assert log_likelihood(30, 1000, 10, 2000) == pytest.approx(expected)
    assert (log_ratio(40, 1000, 20, 2000), log_ratio(0, 10, 1, 10)) == (2, -1)


@pytest.mark.parametrize("documents", [60, 1500])
def test_the_interval_resamples_documents_and_not_words(table, saved, record, documents):
    chance = random.Random(0)
    uses = np.array([chance.choice([0, 0, 0, 5]) for _ in range(documents)])
    texts = ("a [so] b. " * n + "a b c. " * (5 - n) for n in uses)
    [row, _] = table("count", saved(*(record(str(i), text) for i, text in enumerate(texts))))
    error = 1000 / 15 * uses.std() / documents**0.5
    assert row["high"] - row["low"] == pytest.approx(2 * 1.96 * error, rel=0.1)


def test_a_folder_is_read_by_split(table, saved, record, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "notes.txt").touch()
    for split, text in (("train", "A [so] b [so] c."), ("test", "A [so] b.")):
        saved(record(split, text), name=f"own/{split}.jsonl")
    rows = table("count", tmp_path / "own", "--by", "split")
    assert counts(rows, "split") == {"test": 1, "train": 2}
    assert table("count", tmp_path / "own", "--split", "test")[0]["count"] == 1


def test_checked_documents_carry_no_caution(cli, saved, record):
    assert "uncorrected" not in cli("count", saved(record("a", "A [so] b.", checked=True))).out


def test_the_chart_and_the_page_keep_text_as_text(cli, saved, record, tmp_path):
    path = saved(*(record(n, "A [<b>$x$] b.", meta={"g": f"_<i>{n}\x1b"}) for n in "ab"))
    for name in ("a.svg", "a.html"):
        assert cli("count", path, "--by", "g", "-o", tmp_path / name).code == 0
    texts = {text.strip() for text in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()}
    assert {"<b>$x$", "_<i>a", "2 of 2 relations are uncorrected predictions."} < texts
    assert "<i>" not in (tmp_path / "a.html").read_text()
    assert "\x1b" not in cli("count", path, "--by", "g").out


def test_bad_input_gets_one_line(cli, essays, saved, tmp_path):
    cli("count", essays, "--by", "levle").refused("'levle'", "level")
    cli("count", essays, "--where", "level=3").refused("level=3", "10, 2")
    cli("count", essays, "--where", "level").refused("FIELD=VALUE")
    cli("count", essays, "--sense", "Casue").refused("did you mean Cause?")
    cli("count", essays, "--by", "level", "--reference", "x").refused("2, 10")
    cli("count", essays, "-o", essays).refused("also an input")
    cli("count", essays, "-o", tmp_path / "a.png").refused(".svg")
    cli("count", saved({"text": "Raw."}, name="raw.jsonl")).refused("raw.jsonl:1", "relations")
    cli("count", saved(name="none.jsonl")).refused("holds no documents")
    cli("count", saved(name="a.csv")).refused("parse")
    bare = saved({"text": "So", "relations": [], "layers": ["connectives"]}, name="bare.jsonl")
    cli("count", bare, "--of", "sense").refused("senses")
