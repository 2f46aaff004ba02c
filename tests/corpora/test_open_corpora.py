import json

from hf_discourse import load_corpus
from hf_discourse.corpora.ted import TEST_TALKS

COUNTS = {
    ("gdtb", "train"): [177, 5937, 3351, 176, 439, 538, 368],
    ("gdtb", "dev"): [30, 916, 557, 35, 77, 81, 63],
    ("gdtb", "test"): [30, 932, 571, 32, 61, 67, 45],
    ("chinese-ted", "train"): [8, 790, 966, 173, 229, 143, 98],
    ("chinese-ted", "dev"): [3, 165, 193, 45, 56, 36, 12],
    ("chinese-ted", "test"): [5, 241, 209, 64, 63, 40, 18],
    ("ted-mdb-tr", "train"): [2, 107, 80, 25, 9, 14, 1],
    ("ted-mdb-tr", "test"): [4, 208, 122, 31, 60, 37, 3],
    ("ted-mdb-en", "test"): [4, 196, 125, 24, 65, 34, 6],
    ("ted-mdb-de", "test"): [4, 147, 138, 7, 47, 12, 5],
    ("ted-mdb-pl", "test"): [4, 133, 139, 2, 72, 30, 1],
    ("ted-mdb-pt", "test"): [4, 183, 164, 13, 29, 18, 4],
    ("ted-mdb-ru", "test"): [4, 144, 128, 5, 46, 23, 6],
}


def test_the_real_corpora_have_their_known_counts(corpora, cli):
    stats = json.loads(cli("data", "stats", "--json", "--data-dir", corpora).out)
    for (name, split), counts in COUNTS.items():
        assert list(stats[name]["splits"][split].values())[:7] == counts
    assert len(stats["gdtb"]["left_out"]) == 18


def test_real_talks_are_natural_text_and_split_by_talk(corpora):
    chinese = load_corpus("chinese-ted", corpora)
    assert all(d.text.count(" ") < len(d.text) / 100 for d in chinese["train"])
    for corpus in (chinese, load_corpus("ted-mdb-pt", corpora)):
        assert not any(int(d.id.split("_")[1]) in TEST_TALKS for d in corpus["train"])


def test_real_disrpt_years_agree(corpora):
    old, new = (
        load_corpus(corpora / year / "data" / "tur.pdtb.tedm")["dev"]
        for year in ("disrpt-2023", "disrpt")
    )
    for a, b in zip(old, new, strict=True):
        assert a.text == b.text and len(a.relations) > 40
