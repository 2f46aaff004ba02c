import pytest

from hf_discourse import Document, Relation, load_corpus
from hf_discourse.formats.disrpt_filling import fill_labels
from hf_discourse.formats.disrpt_rels import read_rels

from support import only_document, rels_file, texts, token_file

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


@pytest.mark.parametrize(
    ("own", "name", "first", "sense", "expected"),
    [
        ("expansion.level-of-detail", "", "1-2", "Expansion.Level-of-detail", "elaboration"),
        ("expansion.restatement", "", "1-2", "Expansion.Level-of-detail", "reformulation"),
        ("_", "ita.pdtb.luna_test.rels", "1-2", "Expansion.Level-of-detail", "reformulation"),
        ("_", "ita.pdtb.luna_test.rels", "_", "Temporal", "organization"),
        ("causation", "", "1-2", "Comparison.Concession", "contrast"),
        ("causation", "", "1-2", "Expansion.Conjunction", "organization"),
        ("expansion.conjunction", "", "1-2", "Expansion.Conjunction", "conjunction"),
    ],
)
def test_a_2025_label_goes_through_the_corpus_own(tmp_path, own, name, first, sense, expected):
    def saved(label):
        return rels_file([("d", first, "4-5", "1<2", "explicit", own, label)])

    (tmp_path / "a.rels").write_text(saved("_"))
    (answer,) = Document("d", "甚至", (Relation("Explicit", ((0, 2),), senses=(sense,)),)).relations
    assert fill_labels(saved("_"), read_rels(tmp_path / "a.rels"), {2: answer}, name) == saved(
        expected
    )
