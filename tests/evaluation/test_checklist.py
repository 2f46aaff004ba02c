from dataclasses import replace

from hf_discourse import Document, Relation, load_corpus
from hf_discourse.evaluation.checklist import score_checklist
from hf_discourse.evaluation.document_scorer import score_parses


def test_a_sentence_is_right_only_with_every_connective():
    gold = load_corpus("checklist")["dev"]
    silent = [replace(document, relations=(), unattached=()) for document in gold]
    perfect, empty = (score_parses(gold, found)["checklist"] for found in (gold, silent))
    assert [kinds["all"]["share"] for kinds in perfect.values()] == [1] * 27
    assert empty["tr"]["none"]["share"] == 1 and empty["tr"]["opening"]["share"] == 0


def test_an_implicit_cause_must_run_the_right_way():
    def text(level3, sense="Contingency.Cause"):
        relation = Relation("Implicit", (), ((0, 9),), ((11, 18),), (sense,), level3=level3)
        meta = {"source": "written", "language": "en", "kind": "implicit"}
        return Document("a", "It rained. We left.", (relation,), meta=meta)

    found = [text("Result+Belief", "Contingency.Cause+Belief"), text("Reason")]
    kinds = score_checklist((text("Result"), parse) for parse in found)["en"]
    assert kinds == {"implicit": {"right": 2, "with_senses": 1, "sentences": 2, "share": 1}}
