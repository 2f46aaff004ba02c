import numpy as np
import pytest

from hf_discourse.augmentation import alignment
from hf_discourse.augmentation.parallel import Sentence
from hf_discourse.augmentation.settings import ALIGNER
from hf_discourse.core.spans import WORD
from hf_discourse.storage.fetching import find_encoder


@pytest.mark.real
def test_words_are_linked_to_their_translations():
    texts = "Sir Nils Olav III was knighted in Norway.", "Sir Nils Olav III Norveç'te şövalye oldu."
    source, target = (Sentence(t, [m.span() for m in WORD.finditer(t)]) for t in texts)
    folder = find_encoder(ALIGNER)
    links, score = alignment.Aligner(folder, "cpu")(source, target)
    assert {(0, 0), (1, 1), (2, 2), (3, 3), (7, 4)} <= set(links) and (0, 4) not in links
    assert 0.8 < score < 1


def test_a_word_that_is_left_over_gets_a_second_chance():
    similarity = np.array([[0.9, 0.1, 0.1], [0.8, 0.75, 0.1], [0.1, 0.78, 0.9]], np.float32)
    assert np.argwhere(alignment.itermax(similarity)).tolist() == [[0, 0], [1, 1], [2, 2]]
