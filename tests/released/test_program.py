"""A program written against the first release, with every name and argument that it had."""

import pytest

import hf_discourse
from hf_discourse import DiscourseError, Document, Parser, Relation, load_corpus
from hf_discourse.errors import reported
from hf_discourse.training.recipe import read_recipe
from hf_discourse.training.run import train

from released.comparing import EXPECTED, TEXTS, assert_kept

NAMES = {"DiscourseError", "Document", "Parser", "Relation", "load_corpus"}


def test_a_program_that_uses_every_released_name(stored, capsys):
    assert set(hf_discourse.__all__) >= NAMES

    parser = Parser.from_pretrained(
        model="format-1", revision=None, backend="torch-float32", device="cpu"
    )
    document = parser.parse(text=TEXTS[0], only=None)
    assert_kept(document.to_dict(), EXPECTED["parses"]["format-1"][0])
    assert (document.id, document.text, document.uncertain) == ("0", TEXTS[0], ())
    assert document.layers == {"connectives", "sites", "arguments", "types", "senses"}
    assert "because" in document._repr_html_()
    (r,) = document.relations
    assert (r.type, r.senses, r.source_senses) == ("Explicit", ("Contingency.Cause",), ())
    assert (r.connective, r.arg1, r.arg2) == (((25, 32),), ((0, 24),), ((33, 54),))
    assert r.connective_text == "because" and 0 < r.score <= 1
    assert (r.arg1_text, r.arg2_text) == ("The match was called off", "the pitch was flooded")

    texts = [Document("mine", TEXTS[0]), TEXTS[3]]
    mine, other = parser.pipe(texts=texts, batch_size=1, only="connectives")
    assert (mine.id, other.id, mine.layers) == ("mine", "1", {"connectives"})
    assert mine.relations[0].connective_text == "because"
    for backend in ("auto", "torch", "onnx"):
        again = Parser.from_pretrained(stored / "format-1", backend=backend).parse(TEXTS[0])
        assert again.relations[0].connective == r.connective
    labels = Parser.from_pretrained("passages").classify(passage=TEXTS[0])
    assert labels["type"]["label"] == "Explicit" and 0 < labels["type"]["score"] <= 1

    fields = {"type": "Implicit", "connective": (), "arg1": ((0, 1),), "arg2": ((2, 3),)}
    fields |= {"senses": ("Contingency.Cause",), "score": 0.5, "source_senses": ("Causation",)}
    assert Relation(*fields.values()) == Relation(**fields)
    parts = {"id": "a", "text": "x y", "relations": (Relation(**fields),)}
    parts |= {"layers": frozenset({"arguments"}), "uncertain": ((0, 1),)}
    assert Document(*parts.values()) == Document(**parts)
    assert Document(**parts).relations[0].arg2_text == "y"

    corpus = load_corpus(name="gold.jsonl", data_dir=None, encoding="utf-8", download=False)
    assert corpus.name == "gold" and [d.text for d in corpus["train"]] == TEXTS
    assert list(corpus.splits) == ["train"] and corpus.notes == [] and not corpus.origin.license
    columns = {
        "documents": "id text relations layers uncertain",
        "connectives": "id document tokens tags",
        "relations": "document connective arg1 arg2 type sense senses source_senses",
    }
    for view, names in columns.items():
        assert set(corpus.to_datasets(view=view)["train"].column_names) >= set(names.split())

    words = ["--output_dir", "new", "--max_steps", "1"]
    recipe = read_recipe(stored / "format-1" / "recipe.yaml", words)
    assert [use.name for use in recipe.corpora] == ["gold.jsonl"]
    assert (train(recipe) / "config.json").is_file()
    with pytest.raises(DiscourseError):
        corpus["test"]
    with pytest.raises(SystemExit, match="1"), reported():
        Parser.from_pretrained("nowhere")
    assert "error: nowhere" in capsys.readouterr().err
