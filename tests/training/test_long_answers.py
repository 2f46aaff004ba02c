import random

import torch

from hf_discourse import Document, Relation
from hf_discourse.modeling.distances import paragraph_ends
from hf_discourse.training.examples import prepare
from hf_discourse.training.mixture import Mixture, collate


def test_the_heads_are_told_each_paragraphs_last_word(parser):
    pieces = parser.engine.model.cutter('He asked why. She said "no."\n\nIt rained\n\nWe left.')
    ends = paragraph_ends(torch.from_numpy(pieces.cues)[None])[0].bool().numpy()
    assert [pieces.text[:end].split()[-1] for end in pieces.ends[ends]] == ['"no', "rained"]


def test_no_seam_keeps_an_answer_from_being_taught(parser):
    model, filler = parser.engine.model, "The match was called off. " * 12
    question, answer = "Why was the match called off", "The pitch was flooded. The match was off"
    text = f"{filler}{question}? {answer}. {filler}"
    arg1, arg2 = (((text.index(arg), text.index(arg) + len(arg)),) for arg in (question, answer))
    document = Document("a", text, (Relation("Hypophora", (), arg1, arg2, ()),))
    example = prepare(document, model.cutter(text), model.settings)
    for seed in range(20):
        mixture = Mixture([([example], 1)], 40, 1, seed, vary=lambda example, _: example)
        packs = mixture._draw(random.Random(seed))
        assert len(collate(model, packs)["targets"]["anchors"]) >= 1
