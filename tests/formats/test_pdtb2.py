import pytest

from hf_discourse import DiscourseError, load_corpus

from support import pipe_row, texts, write_pair

TEXT = ".START \n\nThe café was shut. But we stayed,\nand the rain fell.\n"


def row(kind, senses, arg1, arg2, connective=""):
    fields = [kind, "22", "01"] + [""] * 45
    for index, words in ((3, connective), (22, arg1), (32, arg2)):
        if words:
            start = TEXT.index(words)
            fields[index : index + 3] = (
                f"{start}..{start + len(words)}",
                "0",
                words.replace("\n", ""),
            )
    fields[11 : 11 + len(senses)] = senses
    return "|".join(fields) + "\n"


ARGUMENTS = ("The café was shut", "we stayed,\nand the rain fell")
ROWS = row("Explicit", ["Comparison.Concession.Contra-expectation"], *ARGUMENTS, "But") + row(
    "Implicit", ["Expansion.List", "", "Expansion.Restatement.Specification"], *ARGUMENTS
)


def corpus_in(folder, text=TEXT, rows=ROWS, sections=("22",)):
    for section in sections:
        for part, suffix, content in (("raw", "", text), ("pipe", ".pipe", rows)):
            path = folder / part / section / f"wsj_{section}01{suffix}"
            path.parent.mkdir(parents=True)
            path.write_bytes(content.encode("latin-1"))
    return folder


def test_pipe_files_are_read_with_their_own_senses_kept(tmp_path):
    explicit, implicit = load_corpus(f"pdtb2={corpus_in(tmp_path)}")["dev"][0].relations
    assert texts(explicit) == ("But", *ARGUMENTS)
    assert explicit.full_senses == ("Comparison.Concession.Arg2-as-denier",)
    assert implicit.senses == ("Expansion.Conjunction", "Expansion.Level-of-detail")
    assert implicit.source_senses == ("Expansion.List", "Expansion.Restatement.Specification")


def test_each_name_has_its_sections(tmp_path):
    corpus_in(tmp_path / "pdtb2", sections=("00", "02", "21", "22", "23"))

    def sections(name):
        splits = load_corpus(name, tmp_path).splits.items()
        return {split: [document.id[:2] for document in found] for split, found in splits}

    assert sections("pdtb2") == {"train": ["02", "21"], "dev": ["22"], "test": ["23"]}
    assert sections("pdtb2-ji") == {"train": ["02"], "dev": ["00"], "test": ["21", "22"]}


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"text": " " + TEXT}, "1: the connective is given as 'But', but its offsets hold ' Bu'"),
        ({"text": TEXT.replace("rain", "snow")}, "1: Arg2 is given as"),
        ({"rows": ROWS[:-2]}, "2: expected PDTB 2.0's 48 fields, found 47"),
        ({"rows": "_" * 56 + "\n____Explicit____\n"}, "1: is in PDTB 2.0's block format"),
    ],
)
def test_rows_that_do_not_fit_are_refused(tmp_path, changes, problem):
    with pytest.raises(DiscourseError, match=f"wsj_2201.pipe:{problem}"):
        load_corpus(f"pdtb2={corpus_in(tmp_path, **changes)}")


def test_native_cdtb_rows_have_27_fields_and_may_have_brackets(tmp_path):
    fields = pipe_row("<Explicit>", "<0..2>", "<3..7>", "<10..15>", "<Causation>").split("|")[:27]
    write_pair(tmp_path, "因为 下 大雨 ， 比赛 取消 。", "|".join(fields), "chtb_0001")
    (tmp_path / "raw" / "chtb_0001").rename(tmp_path / "raw" / "chtb_0001.raw")
    ((document,),) = load_corpus(f"cdtb={tmp_path}").splits.values()
    assert texts(document.relations[0]) == ("因为", "下大雨", "比赛取消")
    assert document.relations[0].senses == ("Contingency.Cause",)
