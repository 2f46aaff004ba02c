import json
import random
from collections import Counter

import pytest

from hf_discourse import DiscourseError, load_corpus
from hf_discourse.corpora.ted import TEST_TALKS
from hf_discourse.formats import jsonl, pdtb
from hf_discourse.formats.spacing import natural_edits
from hf_discourse.senses import CDTB_SENSES, LEVEL1, LEVEL2, to_pdtb
from hf_discourse.spans import apply_edits

from support import pipe_row, rels_file, token_file, write_pair

TEXT = "Café shut.\nSo we left early."
ROW = pipe_row("Explicit", "11..13", "0..10", "14..28", "contingency.cause.result")
TOKENS = "It rained , so/B we left . As/B a/I result/I , they stayed ."
ROWS = [
    ("d", "1-2", "5-6", "1<2", "explicit", "contingency.cause.result", "causal"),
    (
        "d",
        "5-7",
        "12-14",
        "1>2",
        "implicit",
        "comparison.contrast;expansion.conjunction",
        "contrast",
    ),
]


def texts(relation):
    return relation.connective_text, relation.arg1_text, relation.arg2_text


def only_document(folder, **options):
    (document,) = load_corpus(folder, **options)["train"]
    return document


@pytest.mark.parametrize("form", ["plain", "crlf", "bom", "latin-1", "long rows"])
def test_annotator_files_as_people_save_them(tmp_path, form):
    text, row = TEXT, ROW
    if form == "crlf":
        text, row = text.replace("\n", "\r\n"), row.replace("\n", "\r\n")
    if form == "bom":  # it counts as a character
        text = "\ufeff" + text
        row = "\ufeff" + pipe_row("Explicit", "12..14", "1..11", "15..29", "Contingency.Cause")
    if form == "long rows":
        row = row.replace("\n", "|" * 7 + "\n")
    encoding = "latin-1" if form == "latin-1" else "utf-8"
    document = only_document(write_pair(tmp_path, text, row, encoding=encoding), encoding=encoding)
    (relation,) = document.relations
    assert texts(relation) == ("So", "Café shut", "we left early")
    assert relation.senses == ("Contingency.Cause",)


def test_odd_rows_are_mapped_or_reported(tmp_path, cli):
    rows = [
        pipe_row("AltLexC", "11..13", "0..10", "14..28", "Expansion.Progression"),
        pipe_row("Implicit", "", "0..10", "14..28", "Q\\A"),
        pipe_row("EntRel", "", "0..10", "14..28", "EntRel"),
        pipe_row("Explicit", "", "0..4;5..10", "14..28", "Undecided"),
        pipe_row("Explicit", verdict="Rejected"),
    ]
    relations = only_document(write_pair(tmp_path, TEXT, "".join(rows))).relations
    assert [(r.type, r.senses) for r in relations] == [
        ("AltLex", ("Expansion.Conjunction",)),
        ("Hypophora", ()),
        ("EntRel", ()),
        ("Explicit", ()),
    ]
    assert relations[0].source_senses == ("Expansion.Progression",)
    assert relations[3].arg1_text == "Café … shut"
    printed = cli("data", "stats", tmp_path).out
    assert "a.txt:5: left out: rejected" in printed and "a.txt:4: kept in part" in printed


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (ROW + "Explicit|1..2\n", "a.txt:2: expected 34 fields"),
        (ROW.replace("14..28", "14..99"), "a.txt:1: span 14..99 runs past the end"),
        (ROW.replace("14..28", "14-28"), "a.txt:1: expected a span"),
        (ROW.replace("Explicit", "Obvious"), "a.txt:1: unknown relation type"),
        (pipe_row("Implicit", "", "1..7", "15..25", "Expansion") * 2, "miss word boundaries"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(tmp_path, cli, rows, cause):
    cli("data", "stats", write_pair(tmp_path, TEXT, rows)).refused(cause)


def test_an_empty_annotation_file_is_pointed_out(tmp_path, cli):
    assert "no relations" in cli("data", "stats", write_pair(tmp_path, TEXT, "")).out


def test_another_encoding_names_the_option(tmp_path, cli):
    cli("data", "stats", write_pair(tmp_path, TEXT, ROW, encoding="latin-1")).refused("--encoding")


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize("suffix", [".tok", ".conllu"])
def test_disrpt_in_both_spellings(tmp_path, old, suffix):
    (tmp_path / f"x_train{suffix}").write_text(token_file({"d": TOKENS}, old))
    (tmp_path / "x_train.rels").write_text(rels_file(ROWS, old))
    document = only_document(tmp_path)
    assert document.text == "It rained, so we left. As a result, they stayed."
    assert texts(document.relations[0]) == ("so", "It rained", "we left")
    assert texts(document.relations[1])[1:] == ("they stayed", "we left")
    assert document.relations[1].senses == ("Comparison.Contrast", "Expansion.Conjunction")
    assert "As a result" in [r.connective_text for r in document.relations]
    assert ("types" in document.layers) != old and "sites" not in document.layers


def test_multiword_ranges_and_empty_nodes_carry_no_tag(tmp_path):
    rows = [("1-2", "don't", "_"), ("1", "do", "Conn=O"), ("2", "n't", "Conn=O")]
    rows += [("2.1", "go", "_"), ("3", "unless", "A=b|Conn=B-conn|SpaceAfter=No"), ("4", "!", "_")]
    lines = ["\t".join([id, form, *"_" * 7, misc]) for id, form, misc in rows]
    (tmp_path / "x.conllu").write_text("\n".join(lines) + "\n")
    document = only_document(tmp_path / "x.conllu")
    assert (document.text, document.relations[0].connective_text) == ("don't unless!", "unless")
    assert document.layers == {"connectives"}


def test_masked_text_is_counted_or_refused(tmp_path, cli):
    (tmp_path / "x.tok").write_text(token_file({"d": TOKENS, "hidden": "__ ___/B ____"}))
    corpus = load_corpus(tmp_path)
    assert len(corpus["train"]) == 1 and [n.reason for n in corpus.notes] == ["text is masked"]
    (tmp_path / "x.tok").write_text(token_file({"hidden": "__ ___/B ____"}))
    cli("data", "stats", tmp_path).refused("masked", "process_underscore")


def test_a_rels_row_past_the_end_is_refused(tmp_path, cli):
    (tmp_path / "x.tok").write_text(token_file({"d": "It rained"}))
    (tmp_path / "x.rels").write_text(rels_file(ROWS))
    cli("data", "stats", tmp_path).refused("x.rels:2", "past the end")


def test_a_rels_row_of_an_absent_document_is_left_out_and_counted(tmp_path):
    (tmp_path / "x.tok").write_text(token_file({"other": TOKENS}))
    (tmp_path / "x.rels").write_text(rels_file(ROWS))
    corpus = load_corpus(tmp_path)
    assert len(corpus.notes) == 2 and corpus["train"][0].layers == {"connectives"}


def test_native_pdtb_splits_by_section(tmp_path):
    for section in ("00", "02", "21", "22", "23", "24"):
        write_pair(tmp_path / "pdtb", TEXT, ROW, f"{section}/wsj_{section}01", "latin-1")

    def sections(name):
        splits = load_corpus(name, tmp_path).splits
        return {split: [d.id[:2] for d in documents] for split, documents in splits.items()}

    assert sections("pdtb") == {"train": ["02", "21"], "dev": ["22"], "test": ["23"]}
    assert sections("pdtb-ji") == {"train": ["02"], "dev": ["00"], "test": ["21", "22"]}


def test_native_tdb_splits_by_document(tmp_path):
    for number in range(60):
        write_pair(tmp_path, TEXT, ROW, f"{number:08}.txt")
    sizes = {split: len(held) for split, held in load_corpus(f"tdb={tmp_path}").splits.items()}
    assert sum(sizes.values()) == 60 and sizes["train"] > 40 and sizes["dev"] and sizes["test"]


def test_missing_corpora_say_what_to_do(cli):
    cli("data", "stats", "gdbt").refused("did you mean gdtb")
    cli("data", "stats", "gdtb").refused("data download gdtb")
    cli("data", "stats", "tdb").refused("own copy")


def test_every_cdtb_sense_is_a_pdtb_sense():
    assert {to_pdtb(label.lower()) for label in CDTB_SENSES} <= {*LEVEL1, *LEVEL2}
    assert to_pdtb("Causation") == "Contingency.Cause"


@pytest.mark.parametrize(
    ("tokenised", "natural"),
    [
        ("我 在 这里 ， 你 呢 ？", "我在这里，你呢？"),
        ("School , and ( then ) we did n't .", "School, and (then) we didn't."),
        ("Falo de_ a casa , em_ o fim .", "Falo da casa, no fim."),
        ("Already fine, thanks.", "Already fine, thanks."),
    ],
)
def test_natural_spacing(tokenised, natural):
    assert apply_edits(tokenised, natural_edits(tokenised))[0] == natural


def test_spans_follow_their_words_through_any_edits():
    rng = random.Random(0)
    for _ in range(200):
        words = [rng.choice(["a", "bc", "İı", "因为"]) for _ in range(rng.randint(1, 8))]
        text, spans, edits = "", [], []
        for word in words:
            gap = rng.choice([" ", "  ", "\r\n"])
            edits.append((len(text), len(text) + len(gap), rng.choice(["", " ", "\n\n"])))
            text += gap + word
            spans.append((len(text) - len(word), len(text)))
        edited, offsets = apply_edits(text, edits)
        moved = offsets.move(tuple(spans))
        assert [edited[start:end] for start, end in moved] == words
        assert offsets.inverse().move(moved) == tuple(spans)


def test_the_sample_survives_every_round_trip(tmp_path, cli):
    sample = load_corpus("sample")
    documents = sample["train"]
    assert len({r.type for d in documents for r in d.relations}) == 6
    pdtb.write_documents(documents, tmp_path / "pipe")
    with (tmp_path / "a.jsonl").open("w", encoding="utf-8") as stream:
        jsonl.write_documents(documents, stream)
    cli("data", "export", tmp_path / "parquet", "--corpus", "sample")

    def content(documents):
        return sorted(
            (d.text, [(r.type, r.senses, *texts(r)) for r in d.relations]) for d in documents
        )

    for name in ("pipe", "a.jsonl", "parquet", "parquet:sample"):
        assert content(load_corpus(tmp_path / name)["train"]) == content(documents)


def test_the_token_view_keeps_every_word_and_connective():
    corpus = load_corpus("sample")
    rows = corpus.to_datasets("connectives")["train"]
    written = "".join(token for tokens in rows["tokens"] for token in tokens)
    assert written == "".join("".join(d.text.split()) for d in corpus["train"])
    parts = {(d.id, p) for d in corpus["train"] for r in d.relations for p in r.connective}
    begins = Counter(tag for tags in rows["tags"] for tag in tags)
    assert begins[1] + begins[3] == len(parts)


def test_a_bad_record_is_refused_with_its_line(tmp_path):
    record = {"text": "ab", "relations": [{"type": "Implicit", "arg1": [[0, 9]]}]}
    (tmp_path / "a.jsonl").write_text("\n" + json.dumps(record))
    with pytest.raises(DiscourseError, match=r"a.jsonl:2: arg1 .* past the end"):
        load_corpus(tmp_path / "a.jsonl")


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
