import pytest

from hf_discourse import DiscourseError, load_corpus

from conll_files import chinese_folder, conll_folder, json_lines, records_of
from support import texts


def test_an_english_folder_is_read_under_pdtb3_names(tmp_path):
    corpus = load_corpus(conll_folder(tmp_path / "conll16st-en-01-12-16-dev"))
    (document,) = corpus["dev"]
    assert document.text.startswith("The café") and corpus.origin.license == "restricted"
    assert [(r.type, r.full_senses) for r in document.relations] == [
        ("Implicit", ("Contingency.Cause.Result",)),
        ("Explicit", ("Temporal.Asynchronous.Succession", "Contingency.Cause")),
        ("Explicit", ("Contingency.Cause.Reason",)),
        ("EntRel", ()),
    ]
    assert texts(document.relations[1]) == ("two hours after", "We went home", "the rain began")
    assert corpus.notes == []


def test_a_name_chooses_its_language_and_the_folders_give_the_splits(tmp_path):
    for split in ("train", "dev", "test", "blind-test", "trial"):
        chinese_folder(tmp_path / f"conll16st-zh-01-08-2016-{split}")
    conll_folder(tmp_path / "en.dev")
    cdtb = load_corpus(f"cdtb={tmp_path}")
    assert list(cdtb.splits) == ["train", "dev", "test", "test2"] and len(cdtb.notes) == 2
    first, second = cdtb["test"][0].relations
    assert texts(first) == ("因为", "下大雨", "比赛取消了")
    assert (second.senses, second.source_senses) == (("Expansion.Conjunction",), ("Progression",))
    assert list(load_corpus(f"pdtb2={tmp_path}").splits) == ["dev"]
    with pytest.raises(DiscourseError, match="are both the dev split"):
        load_corpus(tmp_path)


def test_the_names_of_2015_and_windows_line_ends_change_nothing(tmp_path):
    clean = load_corpus(conll_folder(tmp_path / "a"))["train"]
    folder = conll_folder(tmp_path / "b")
    gold = (folder / "relations.json").rename(folder / "pdtb-data.json")
    for path, mark in ((gold, b"\xef\xbb\xbf"), (folder / "raw" / "wsj_2201", b"")):
        path.write_bytes(mark + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_corpus(folder)["train"] == load_corpus(gold)["train"] == clean


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"DocID": "wsj_9999"}, "wsj_9999 has no text"),
        ({"Type": "Overt"}, "unknown relation type"),
        ({"Sense": "EntRel"}, "list of strings"),
        ({"Arg1": {"TokenList": [1]}}, "no CharacterSpanList"),
        ({"Arg1": {"TokenList": [], "CharacterSpanList": [[5, 900]]}}, "past the end"),
        ({"Arg2": {"TokenList": ["a"]}}, "Arg2's TokenList"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(tmp_path, change, problem):
    gold = conll_folder(tmp_path) / "relations.json"
    first, second, *_ = records_of(gold)
    json_lines(gold, [first, second | change])
    with pytest.raises(DiscourseError, match=f"relations.json:2: .*{problem}"):
        load_corpus(tmp_path)


def test_an_edited_text_is_refused(tmp_path):
    raw = conll_folder(tmp_path) / "raw" / "wsj_2201"
    raw.write_bytes(b"  " + raw.read_bytes())
    with pytest.raises(DiscourseError, match=r"relations.json:1: Arg2 is given as 'We went home'"):
        load_corpus(tmp_path)
