from hf_discourse import Document, Relation
from hf_discourse.augmentation.settings import Rules
from hf_discourse.augmentation.tagging import Selector, TaggedPair, join_sentences, word_tags

from augmentation.parses import KNOWN, sentence


def tags(letters):
    return [{".": "O", "B": "B-Explicit", "I": "I-Explicit"}[letter] for letter in letters]


def pair(source, target, links="00 11 22 33", text="a b c d e", score=0.9):
    sides = ([tags(letters) for letters in side.split()] for side in (source, target))
    return TaggedPair(sentence(text), *sides, [tuple(map(int, w)) for w in links.split()], score)


def select(method, *pairs, **switches):
    """What is tagged in each pair, or None where it is dropped."""
    selector = Selector(Rules(method, KNOWN, **switches))

    def tagged(each):
        if (found := selector.select(each)) is None:
            return None
        return [r.connective_text for r in join_sentences("a", [(each.sentence, found)]).relations]

    return list(map(tagged, pairs))


def test_a_pair_needs_four_links_and_the_threshold():
    few, weak = pair("B....", "B....", "00 11 22"), pair("B....", "B....", score=0.84)
    assert select("agreement", few, weak, pair("B....", "B....", score=0.85)) == [None, None, ["a"]]
    assert select("agreement", weak, threshold=0.75) == [["a"]]


def test_agreement_looks_at_every_link_and_at_no_unlinked_word():
    pairs = pair("B....", "BB..."), pair("BB...", "B...."), pair("B...B", "B...B")
    assert select("agreement", *pairs, pair(".....", "....B")) == [None, None, ["a", "e"], ["e"]]


def test_projection_needs_a_tagged_source_and_an_untagged_target():
    pairs = (
        pair(".BI..", "....."),
        pair(".B...", "....B"),
        pair(".....", ".....", text="ama b c d e"),
    )
    assert select("projection", *pairs) == [["b c"], None, None]


def test_the_last_link_wins_and_a_span_starts_with_b():
    assert select("projection", pair("B.B..", ".....", "00 10 21 33")) == [["b"]]
    assert select("projection", pair("BI...", ".....", "01 10 22 33")) == [["a", "b"]]


def test_untagged_sentences_are_thinned():
    plain, candidate = pair(".....", "." * 5), pair(".....", "." * 5, text="Ama b c d e")
    assert select("agreement", plain, *[candidate] * 4) == [None, [], None, [], None]


def test_the_union_holds_both_sets():
    pairs = pair("B....", "B...."), pair(".B...", "....."), pair("B....", ".B...")
    assert select("union", *pairs) == [["a"], ["b"], None]


def test_the_three_filters():
    comma = pair(".B.B.", ".....", text="a , c d e")
    assert select("projection", comma) == [[",", "d"]]
    assert select("projection", comma, no_punctuation=True) == [["d"]]
    lost = pair("B...B", "B....")
    assert select("agreement", lost) == [["a"]]
    assert select("agreement", lost, pair("B....", "B...."), drop_lost=True) == [None, ["a"]]
    differ, agree = pair("B....", "B.... B...B"), pair("B.... B....", "B.... B....")
    assert select("agreement", differ, agree) == [None, ["a"]]


def test_a_suffix_tags_its_whole_word():
    parse = Document("a", "Eve gelince uyudu", (Relation("Explicit", ((7, 11),)),))
    assert word_tags(sentence(parse.text), parse) == tags(".B.")
