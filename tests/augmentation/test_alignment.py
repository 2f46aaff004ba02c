import pytest

from hf_discourse.augmentation import alignment
from hf_discourse.augmentation.parallel import Sentence
from hf_discourse.augmentation.settings import ALIGNER
from hf_discourse.core.spans import WORD
from hf_discourse.storage.fetching import find_encoder


@pytest.mark.real
def test_links_are_those_of_simalign():
    from simalign import SentenceAligner

    texts = "Sir Nils Olav III was knighted in Norway.", "Sir Nils Olav III Norveç'te şövalye oldu."
    source, target = (Sentence(t, [m.span() for m in WORD.finditer(t)]) for t in texts)
    folder = find_encoder(ALIGNER)
    links, score = alignment.Aligner(folder, "cpu")(source, target)
    theirs = SentenceAligner(str(folder), matching_methods="i")
    assert links == theirs.get_word_aligns(source.spelt(), target.spelt())["itermax"]
    assert (7, 4) in links and 0.8 < score < 1
