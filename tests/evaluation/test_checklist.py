from dataclasses import replace

from hf_discourse import load_corpus
from hf_discourse.evaluation.document_scorer import score_parses


def test_a_sentence_is_right_only_with_every_connective():
    gold = load_corpus("checklist")["dev"]
    silent = [replace(document, relations=(), unattached=()) for document in gold]
    perfect, empty = (score_parses(gold, found)["checklist"] for found in (gold, silent))
    assert {language: kinds["all"]["share"] for language, kinds in perfect.items()} == {
        "en": 1,
        "tr": 1,
        "zh": 1,
    }
    assert empty["tr"]["none"]["share"] == 1 and empty["tr"]["opening"]["share"] == 0
