from xml.etree import ElementTree

import pytest

from hf_discourse.exploring.connectives import key_of
from hf_discourse.exploring.converbs import converb_suffix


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


def test_altlex_is_counted_only_when_asked_for(table, cli, saved, record):
    both = record("a", "A [so] b. C [that is why] d.")
    both["relations"][1]["type"] = "AltLex"
    path = saved(both)
    assert counts(table("count", path)) == {"(all)": 1, "so": 1}
    assert counts(table("count", path, "--type", "AltLex")) == {"(all)": 1, "that is why": 1}
    assert "the 1 AltLex" in cli("count", path).out


@pytest.mark.parametrize(
    ("sense", "total"),
    [("Cause", 3), ("Cause+Belief", 1), ("Reason", 2), ("Condition", 1), ("Concession", 0)],
)
def test_a_sense_takes_in_its_belief_and_speech_act_kinds(table, saved, record, sense, total):
    kinds = ["Cause.Reason", "Cause+Belief.Reason+Belief", "Cause+SpeechAct", "Negative-cause"]
    text = " ".join(f"A [so|Contingency.{kind}] b." for kind in [*kinds, "Condition+SpeechAct"])
    assert table("count", saved(record("a", text)), "--sense", sense)[0]["count"] == total


def test_crossing_gives_each_cell_and_its_share(table, cli, saved, record):
    text = "A [so|Contingency.Cause] b. A [as|Contingency.Cause] b. A [but] b. " * 2
    records = [record(str(n), text, meta={"g": n % 2}) for n in range(12)]
    for each in records[1::2]:
        each["relations"][0] |= {"type": "Implicit", "connective": []}
    words = ("count", saved(*records), "--of", "level1", "--of", "type", "--by", "g")
    rows = table(*words)
    assert [(r["level1"], r["type"], r["count"], r["share"]) for r in rows[4:]] == [
        ("(all)", "(all)", 36, None),
        ("Contingency", "Explicit", 18, 0.75),
        ("Contingency", "Implicit", 6, 0.25),
        ("Comparison", "Explicit", 12, 1),
    ]
    implicit = rows[6]
    assert implicit["share_low"] < 0.25 == implicit["share_difference"] < implicit["share_high"]
    assert 0.01 < implicit["share_p"] < 0.2 and rows[7]["share_p"] is None
    assert "Share of each type within its level1" in cli(*words).out


def test_chinese_with_a_space_after_each_character_is_counted_as_without(table, saved, record):
    for text in ("下雨，[所以] 不去了.", "下 雨 ， [所 以] 不 去 了."):
        [row, _] = table("count", saved(record("a", text)), "--connective", "所以")
        assert (row["count"], row["length"], row["unit"]) == (1, 7, "characters")


def test_the_page_and_the_chart_show_no_full_path(cli, saved, record, tmp_path):
    a, b = (saved(record("a", "A [so] b."), name=f"{name}.jsonl") for name in "ab")
    for target in (tmp_path / "a.html", tmp_path / "a.svg"):
        where = ("--where", f"source={a}", "--where", f"source={b}")
        assert cli("count", a, b, "--by", "source", *where, "-o", target).code == 0
        assert tmp_path.name not in target.read_text() and "b.jsonl" in target.read_text()


def test_a_finished_folder_that_lacks_documents_is_refused(cli, checkpoint, tmp_path):
    texts = [word for n in range(6) for word in ("--text", f"It rained, so {n} left.")]
    parse = ("parse", *texts, "--model", checkpoint, "--backend", "torch-float32")
    assert cli(*parse, "-o", f"{tmp_path}/out/").code == 0
    last = tmp_path / "out" / "part-000002.jsonl"
    last.write_text(last.read_text().partition("\n")[2])
    cli("count", last.parent).refused(last.name, "2 documents, not 3")
    last.write_text("")
    cli("count", last.parent).refused(last.name, "empty")
    last.unlink()
    cli("count", last.parent).refused(last.name, "missing")
    cli("data", "stats", last.parent).refused(last.name, "missing")
    assert cli(*parse, "-o", last.parent).code == 0
    assert "6 documents" in cli("count", last.parent).out
    (last.parent / ".done").write_text("")  # as the first release left it
    last.with_name("part-000001.jsonl").unlink()
    cli("count", last.parent).refused("part-000001", "missing")


def test_a_folder_is_read_by_split(table, saved, record, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "notes.txt").touch()
    for name, text in (("train", "A [so] b [so] c."), ("Test", "A [so] b."), ("valid", "A.")):
        saved(record(name, text), name=f"own/{name}.jsonl")
    rows = table("count", tmp_path / "own", "--by", "split")
    assert counts(rows, "split") == {"dev": 0, "test": 1, "train": 2}
    assert table("count", tmp_path / "own", "--split", "train")[0]["count"] == 2


def test_checked_documents_carry_no_caution(cli, saved, record):
    assert "uncorrected" not in cli("count", saved(record("a", "A [so] b.", checked=True))).out


def test_the_chart_and_the_page_keep_text_as_text(cli, saved, record, tmp_path):
    path = saved(*(record(n, "A [<b>$x$] b.", meta={"g": f"_<i>{n}\x1b"}) for n in "ab"))
    for name in ("a.svg", "a.html"):
        assert cli("count", path, "--by", "g", "-o", tmp_path / name).code == 0
    texts = {text.strip() for text in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()}
    assert {"<b>$x$", "_<i>a"} < texts and any("uncorrected" in text for text in texts)
    assert "<i>" not in (tmp_path / "a.html").read_text()
    assert "\x1b" not in cli("count", path, "--by", "g").out


def test_bad_input_gets_one_line(cli, essays, saved, tmp_path):
    cli("count", essays, "--by", "levle").refused("'levle'", "level")
    cli("count", essays, "--where", "level=3").refused("level=3", "10, 2")
    cli("count", essays, "--where", "level").refused("FIELD=VALUE")
    cli("count", essays, "--sense", "Casue").refused("did you mean Cause?")
    cli("count", essays, "--by", "level", "--reference", "x").refused("2, 10")
    cli("count", essays, "-o", essays).refused("also an input")
    cli("count", essays, "-o", tmp_path / "a.jpg").refused(".svg")
    cli("count", saved({"text": "Raw."}, name="raw.jsonl")).refused("raw.jsonl:1", "relations")
    cli("count", saved(name="none.jsonl")).refused("holds no documents")
    cli("count", saved(name="a.csv")).refused("parse")
    bare = saved({"text": "So", "relations": [], "layers": ["connectives"]}, name="bare.jsonl")
    cli("count", bare, "--of", "sense").refused("senses")
