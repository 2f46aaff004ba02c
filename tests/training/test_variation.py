import random

from hf_discourse import load_corpus
from hf_discourse.training.variation import vary


def plain(text):
    letters = text.replace("İ", "i").lower().translate(str.maketrans("çğıöşüâîû", "cgiosuaiu"))
    return "".join(filter(str.isalnum, letters))


def test_varied_texts_keep_their_labels():
    rng, seen = random.Random(0), set()
    for document in load_corpus("checklist")["dev"]:
        varied = vary(document, 0.5, rng)
        for old, new in zip(document.all_relations, varied.all_relations, strict=True):
            assert plain(old.connective_text) == plain(new.connective_text)
            assert plain(old.arg2_text) == plain(new.arg2_text)
        checks = {"upper": str.isupper, "lower": str.islower, "ascii": str.isascii}
        seen |= {name for name, has in checks.items() if has(varied.text) > has(document.text)}
    assert seen == {"upper", "lower", "ascii"}
