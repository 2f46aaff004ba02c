"""A program that uses what the released docs show."""

import pytest

from hf_discourse import DiscourseError, Document, Parser, load_corpus

from released.comparing import TEXTS


def test_a_program_that_follows_the_released_docs(stored):
    parser = Parser.from_pretrained(
        "format-1", revision=None, backend="torch-float32", device="cpu"
    )
    document = parser.parse(TEXTS[0])
    assert (document.id, document.text) == ("0", TEXTS[0])
    assert "because" in document._repr_html_()
    (r,) = document.relations
    assert (r.type, r.senses) == ("Explicit", ("Contingency.Cause",))
    assert (r.connective, r.arg1, r.arg2) == (((25, 32),), ((0, 24),), ((33, 54),))
    assert r.connective_text == "because" and 0 < r.score <= 1
    assert (r.arg1_text, r.arg2_text) == ("The match was called off", "the pitch was flooded")

    texts = [Document("mine", TEXTS[0]), TEXTS[3]]
    mine, other = parser.pipe(texts, batch_size=1, only="connectives")
    assert (mine.id, other.id, mine.relations[0].connective_text) == ("mine", "1", "because")
    for backend in ("auto", "torch", "onnx"):
        again = Parser.from_pretrained(stored / "format-1", backend=backend).parse(TEXTS[0])
        assert again.relations[0].connective == r.connective

    corpus = load_corpus("gold.jsonl", encoding="utf-8")
    assert [d.text for d in corpus["train"]] == TEXTS
    columns = {
        "documents": "id text relations layers uncertain",
        "connectives": "id document tokens tags",
        "relations": "document connective arg1 arg2 type sense senses source_senses",
    }
    for view, names in columns.items():
        assert set(corpus.to_datasets(view)["train"].column_names) >= set(names.split())
    with pytest.raises(DiscourseError):
        corpus["test"]
