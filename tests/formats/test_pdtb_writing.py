from dataclasses import replace

import pytest

from hf_discourse import Document, Relation, load_corpus
from hf_discourse.formats.output import write_documents

from support import only_document, pipe_row, texts, write_pair

TEXT = "But 👍 it rained,\r\nso we 𠮷 left."
SO = Relation("Explicit", ((18, 20),), ((6, 15),), ((21, 30),), ("Contingency.Cause",), 0.9)
BUT = Relation("Explicit", ((0, 3),), (), ((6, 15),), ("Comparison.Contrast",), 0.8)
WORDS = ("so", "it rained", "we 𠮷 left")


def test_the_annotator_finds_each_span_and_sense_and_it_reads_back(tmp_path):
    relations = (replace(SO, level3="NegResult"),)
    document = Document("../a b", TEXT, relations, unattached=(BUT,), meta={"level": "01"})
    write_documents([document], "pipe", tmp_path / "out")
    units = (tmp_path / "out/raw/01/a_b.txt").read_bytes().decode().encode("utf-16-le")
    rows = [row.split("|") for row in (tmp_path / "out/ann/01/a_b.txt").read_text().splitlines()]

    def as_java_cuts(field):
        start, end = map(int, field.split("..")) if field else (0, 0)
        return units[2 * start : 2 * end].decode("utf-16-le")

    assert [(*(as_java_cuts(row[i]) for i in (1, 14, 20)), row[8], len(row)) for row in rows] == [
        ("But", "", "it rained", "Comparison.Contrast", 34),
        (*WORDS, "Contingency.Cause.Negative-result", 34),
    ]
    back = only_document(tmp_path / "out")
    assert (back.id, back.meta) == (document.id, document.meta)
    assert [(texts(r), r.level3) for r in back.relations] == [(WORDS, "NegResult")]
    assert [texts(r) for r in back.unattached] == [("But", "", "it rained")]
    assert not load_corpus(tmp_path / "out").notes


@pytest.mark.parametrize("name", ["a.txt", "01/a.txt"])
def test_offsets_that_count_characters_still_load(tmp_path, name):
    row = pipe_row("Explicit", "17..19", "6..15", "20..29", "Contingency.Cause")
    assert texts(only_document(write_pair(tmp_path, TEXT, row, name)).relations[0]) == WORDS


def test_no_document_takes_anothers_name(tmp_path):
    ids = ["a-2", "a", "A", "a", "a-3", "nul"]
    write_documents([Document(id, id) for id in ids], "pipe", tmp_path / "out")
    names = {path.stem for path in (tmp_path / "out/raw/01").iterdir()}
    assert names == {"a-2", "a", "A-3", "a-4", "a-3-2", "document-nul"}
    assert sorted(d.id for d in load_corpus(tmp_path / "out")["train"]) == sorted(ids)
