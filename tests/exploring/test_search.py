import pytest


@pytest.fixture
def parsed(saved, record):
    return saved(
        record("a", "Zaman geçti [ama] ılık kaldı.", 0.7, meta={"type": "essay"}),
        record("b", "[Ama] iş <b>bitti</b>.", 0.2),
        record("c", "İçeri girdi [ama] hava soğudu. Yattı [ve] uyudu.", 0.5),
    )


def test_a_line_has_its_context_arguments_and_meta(table, parsed):
    assert table("search", parsed, "--where", "type=essay") == [
        {
            "document": "a",
            "before": "Zaman geçti",
            "connective": "ama",
            "after": "ılık kaldı.",
            "type": "Explicit",
            "sense": "Comparison.Contrast",
            "score": 0.7,
            "arg1": "Zaman geçti",
            "arg2": "ılık kaldı",
            "start": 12,
            "status": "uncorrected prediction",
            "meta.type": "essay",
            "filters": "type essay.",
        }
    ]


@pytest.mark.parametrize(
    ("words", "documents"),
    [
        ([], "abc"),
        (["--sort", "score"], "bca"),
        (["--sort", "after"], "cab"),
        (["--sort", "before"], "bac"),
        (["--text", "içeri"], "c"),
        (["--arg1", "ILIK"], ""),
        (["--arg2", "ILIK"], "a"),
        (["--regex", "--arg2", "d[ıu]$"], "ac"),
    ],
)
def test_matching_and_sorting(table, parsed, words, documents):
    rows = table("search", parsed, "--connective", "ama", *words)
    assert "".join(row["document"] for row in rows) == documents


@pytest.mark.parametrize("wanted", [["学生"], ["学 生"], ["学生.累", "--regex"]])
def test_spaces_between_chinese_characters_hide_nothing(table, saved, record, wanted):
    texts = ("学 生 很 累 [但 是] 好.", "学生很累 [但是] 好.", "老师很累 [但是] 好.")
    path = saved(*(record(str(n), text) for n, text in enumerate(texts)))
    rows = table("search", path, "--connective", "但是", "--text", *wanted)
    assert [row["document"] for row in rows] == ["0", "1"]


def test_a_sample_follows_its_seed(table, saved, record):
    path = saved(*(record(f"{n:02}", "A [so] b.") for n in range(50)))
    one, again, other = (table("search", path, "--sample", 5, "--seed", n) for n in (1, 1, 2))
    ids = [row["document"] for row in one]
    assert one == again != other and ids == sorted(set(ids)) and len(ids) == 5


def test_printed_connectives_stand_in_one_column(cli, parsed):
    *lines, found, caution = cli("search", parsed, "--brief").out.splitlines()
    assert len({line.index("[") for line in lines}) == 1 and found == "4 relations found."
    assert "uncorrected" in caution and "Arg1: (not in the text)" in cli("search", parsed).out
    cli("search", parsed, "--regex", "--text", "(").refused("regular expression")


def test_the_page_sorts_and_keeps_text_as_text(cli, parsed, open_page, tmp_path):
    assert cli("search", parsed, "-o", tmp_path / "a.html").code == 0
    page = open_page(tmp_path / "a.html")
    page.get_by_role("button", name="Score").click()
    assert page.locator(".arg2").all_text_contents()[::3] == ["iş <b>bitti</b>", "ılık kaldı"]
