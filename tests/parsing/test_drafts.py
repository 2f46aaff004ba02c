"""The rules that follow the heads, on drafts written out by hand."""

import pytest

from hf_discourse.parsing.decoding import Draft, to_relations
from hf_discourse.text.han_words import han_word_around

TEXT = "The pitch was flooded. So the match was called off."


@pytest.mark.parametrize(
    ("connective_sense", "type", "sense", "kept"),
    [
        ("Contingency.Cause", "EntRel", None, False),
        ("Contingency.Cause", "Implicit", "Comparison.Contrast", False),
        ("Expansion.Conjunction", "Implicit", "Expansion.Conjunction", False),
        ("Expansion.Conjunction", "Implicit", "Contingency.Cause", True),
    ],
)
def test_a_bridged_gap_gets_no_contradiction(parser, connective_sense, type, sense, kept):
    pieces = parser.engine.model.cutter(TEXT)
    arg1, so, arg2 = (
        pieces.locate(((0, 21),)),
        pieces.locate(((23, 25),)),
        pieces.locate(((26, 50),)),
    )
    site = ((so[0][0], so[0][0] + 1),)
    drafts = [
        Draft(0, "Explicit", so, True, 1, arg1 + arg2, connective_sense),
        Draft(0, type, site, False, 1, (*arg1, (so[0][0], arg2[0][1])), sense),
    ]
    settings = parser.engine.model.settings.model_copy(update={"conventions": ["bank"]})
    relations, _ = to_relations(drafts, pieces, settings, 0)
    assert {r.type for r in relations} == ({"Explicit", type} if kept else {"Explicit"})


@pytest.mark.parametrize(
    ("text", "tagged", "word"),
    [
        ("雨大，因此不去", "因", "因此"),
        ("他之所以不去", "之所", "之所以"),
        ("雨大，但他去", "但", "但"),
    ],
)
def test_no_connective_is_half_a_chinese_word(parser, text, tagged, word):
    pieces, start = parser.engine.model.cutter(text), text.index(tagged)
    (span,) = pieces.locate(((start, start + len(tagged)),))
    whole = han_word_around(pieces, span, {"因", "因此", "之所以", "所以", "但", "但是"})
    assert text[slice(*pieces.spelt((whole,))[0])] == word
