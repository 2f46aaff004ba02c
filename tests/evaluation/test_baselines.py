from hf_discourse import Document, Relation
from hf_discourse.evaluation.baselines import Baseline


def test_the_baseline_tags_what_is_mostly_a_connective_and_the_longest_first():
    text = "so, so, so good. as soon as, as as. and and"
    spans = [(0, 2), (4, 6), (17, 27), (36, 39)]
    training = Document("a", text, tuple(Relation("Explicit", (span,)) for span in spans))
    [parse] = Baseline([training], "en").parse([Document("b", "So and as soon as also as")], True)
    assert [r.connective_text for r in parse.relations] == ["So", "as soon as"]
