import json
import shutil

import pytest
import spacy
from spacy.tokens import Doc, DocBin, SpanGroup

from hf_discourse import Relation
from hf_discourse.integrations.spacy_component import add_extensions
from hf_discourse.integrations.spacy_spans import annotated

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


SO = Relation(
    "Explicit", ((17, 19),), ((0, 15),), ((20, 22), (23, 27)), ("Contingency.Cause",), 0.9
)
BARE = Relation("EntRel", (), ((1, 2),), ((3, 9),))


@pytest.fixture
def doc():
    add_extensions()
    return annotated(spacy.blank("xx")("It rained a lot, so we left."), [BARE, SO])


def test_joined_docs_keep_their_relations(doc):
    joined = Doc.from_docs([doc, doc])
    assert joined._.relations[:2] == (BARE, SO)
    assert [r.arg1 for r in joined._.relations[2:]] == [((30, 31),), ((29, 44),)]
    assert [offsets for _, _, offsets in connectives(joined)] == [(17, 19), (46, 48)]


@pytest.mark.parametrize("underscore", [None, ["relations"]])
def test_relations_come_back_from_json(doc, underscore):
    restored = Doc(spacy.Vocab()).from_json(json.loads(json.dumps(doc.to_json(underscore))))
    assert restored._.relations == (BARE, SO) and connectives(restored) == connectives(doc)


def test_spans_follow_their_words_when_tokens_change(doc):
    copy = doc.copy()
    for each in (doc, copy):
        with each.retokenize() as retokenizer:
            retokenizer.merge(each[0:4])
            retokenizer.merge(each[5:7])
        assert each._.relations == (BARE, SO)
    copy._.relations = copy._.relations
    assert connectives(doc) == connectives(copy) == [("so we", "Contingency.Cause", (17, 19))]
    assert Doc(doc.vocab).from_json(doc.to_json())._.relations == (BARE, SO)


def test_a_doc_that_an_earlier_release_stored_keeps_its_relations(doc):
    span = doc.char_span(17, 22, "Contingency.Cause", span_id="17..19")
    doc.spans.clear()
    doc.spans["connectives"] = SpanGroup(doc, attrs={"relations": [SO.to_dict()]}, spans=[span])
    (restored,) = DocBin(docs=[doc]).get_docs(spacy.Vocab())
    assert restored._.relations == (SO,) and connectives(restored)[0][2] == (17, 19)
