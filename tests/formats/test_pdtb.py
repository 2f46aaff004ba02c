import pytest

from hf_discourse import load_corpus

from support import only_document, pipe_row, texts, write_pair

TEXT = "Café shut.\nSo we left early."
ROW = pipe_row("Explicit", "11..13", "0..10", "14..28", "contingency.cause.result")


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
