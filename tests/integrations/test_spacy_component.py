import shutil

import spacy
from spacy.tokens import Doc, DocBin

import hf_discourse.integrations.spacy_component  # noqa: F401

from support import BECAUSE, sample_texts


def pipeline_on(model):
    nlp = spacy.blank("xx")
    nlp.add_pipe("hf_discourse", config={"model": str(model), "backend": "torch-float32"})
    return nlp


def connectives(doc):
    return [(span.text, span.label_, span._.offsets) for span in doc.spans["connectives"]]


def test_docs_get_the_parsers_relations_and_keep_them_on_disk(checkpoint, parser, tmp_path):
    texts = [*sample_texts(), ""]
    pipeline_on(shutil.copytree(checkpoint, tmp_path / "model")).to_disk(tmp_path / "nlp")
    shutil.rmtree(tmp_path / "model")
    nlp = spacy.load(tmp_path / "nlp")
    nlp.to_disk(tmp_path / "nlp")
    docs = list(nlp.pipe(texts))
    assert [doc._.relations for doc in docs] == [d.all_relations for d in parser.pipe(texts)]
    restored = list(DocBin().from_bytes(DocBin(docs=docs).to_bytes()).get_docs(spacy.Vocab()))
    assert [doc._.relations for doc in restored] == [doc._.relations for doc in docs]
    assert list(map(connectives, restored)) == list(map(connectives, docs))


def test_a_connective_inside_a_token_widens_and_keeps_its_offsets(checkpoint):
    nlp = pipeline_on(checkpoint)
    doc = nlp(Doc(nlp.vocab, [BECAUSE[:20], BECAUSE[21:36], BECAUSE[37:]], [True, True, False]))
    assert connectives(doc) == [("off because the", "Contingency.Cause", (25, 32))]
    assert doc._.relations[0].connective_text == "because"
