import pytest

from hf_discourse import Document, Relation
from hf_discourse.text.passages import passage_of


@pytest.mark.parametrize(
    ("relation", "text"),
    [
        (Relation("Explicit", ((0, 2),), ((14, 21),), ((3, 12),)), "we left As it rained"),
        (Relation("Implicit", ((0, 2),), ((3, 12),), ((14, 21),)), "it rained we left"),
        (Relation("Explicit", ((10, 12),), ((14, 21),), ((3, 12),)), "we left it rained"),
    ],
)
def test_a_passage_is_arg1_connective_arg2(relation, text):
    passage = passage_of(Document("a", "As it rained, we left.", (relation,)), 0)
    assert passage.text == text
    assert passage.relations[0].arg2_text == "As it rained, we left."[slice(*relation.arg2[0])]
