"""Each rule of the synthetic corpora, on pairs whose tags and links are given."""

import itertools
from collections import Counter

import pytest
import torch

from hf_discourse import DiscourseError, Document, Relation
from hf_discourse.augmentation.bitext import Bitext, Side
from hf_discourse.augmentation.parallel import Sentence
from hf_discourse.augmentation.settings import Rules
from hf_discourse.augmentation.tagging import Selector, TaggedPair, join_sentences, word_tags
from hf_discourse.augmentation.transfer import Transfer
from hf_discourse.formats.lexicon import Lexicon, read_lexicon
from hf_discourse.modeling.heads import Heads
from hf_discourse.modeling.settings import Decoding, Settings
from hf_discourse.spans import WORD
from hf_discourse.training.objective import _tag_loss

KNOWN = Lexicon.of(["ama", "için"])


def sentence(text):
    return Sentence(text, [match.span() for match in WORD.finditer(text)])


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


ENGLISH = ["It rained.", "We left but they stayed."]
TURKISH = ["Yağmur yağdı.", "Biz gittik ama onlar kaldı."]
LINKS = [[(0, 0), (1, 1)], [(0, 0), (1, 1), (2, 2), (3, 3), (4, 4)]]


def parse(lines, *rows):
    text = Side(list(map(sentence, lines))).text

    def find(words):
        return ((text.index(words), text.index(words) + len(words)),) if words else ()

    relations = (Relation(t, *map(find, parts), (sense,), p) for t, *parts, sense, p in rows)
    return Document("a", text, tuple(relations))


BUT = ("Explicit", "but", "We left", "they stayed", "Comparison.Contrast", 0.9)
SO = ("Implicit", "", "It rained", "We left but they stayed", "Contingency.Cause", 0.9)


def transfer(source, *targets, known=KNOWN, links=LINKS):
    bitext = Bitext.of(*(Side(list(map(sentence, side))) for side in (ENGLISH, TURKISH)), links)
    parses = [parse(TURKISH, *rows) for rows in targets]
    made = Transfer(bitext, Rules("transfer", known), Counter())
    document = made.run("a", [parse(ENGLISH, *source)], parses)
    found = [(r.connective_text, r.arg1_text, r.arg2_text, *r.senses) for r in document.relations]
    return found, [document.text[start:end] for start, end in document.uncertain]


def ama(score, arg1="Biz gittik"):
    return "Explicit", "ama", arg1, "onlar kaldı", "Expansion.Conjunction", score


def test_a_confirmed_relation_takes_the_sources_sense():
    expected = [("ama", "Biz gittik", "onlar kaldı", "Comparison.Contrast")]
    assert transfer([BUT], [ama(0.1)]) == (expected, [])


def test_doubtful_arguments_are_left_out():
    assert transfer([BUT], [ama(0.1, "Yağmur yağdı")])[0] == [
        ("ama", "", "", "Comparison.Contrast")
    ]


def test_an_unconfirmed_connective_needs_confidence():
    assert transfer([], [ama(0.9)])[0][0][0] == "ama"
    assert transfer([], [ama(0.2)]) == ([], ["ama"])
    assert transfer([], [ama(0.9)], []) == ([], ["ama"])


def test_a_connective_is_carried_only_onto_a_candidate():
    assert transfer([BUT], [])[0] == [("ama", "", "", "Comparison.Contrast")]
    found, uncertain = transfer([BUT], [], known=Lexicon())
    assert found == [] and "ama" in uncertain
    assert transfer([BUT], [], known=Lexicon.of([], ["dı"]))[0][0][0] == "kaldı"


def test_whole_sentences_cross_without_links():
    expected = [("", "Yağmur yağdı", "Biz gittik ama onlar kaldı", "Contingency.Cause")]
    assert transfer([SO], [], links=[[], []]) == (expected, [])


def test_the_loss_sums_over_the_tags_of_an_uncertain_piece():
    settings = Settings(
        base_model="", heads=["connective"], senses=[], window=16, width=8, decoding=Decoding()
    )
    torch.manual_seed(0)
    heads, logits = Heads(8, settings), torch.randn(1, 4, 5)
    mask, uncertain = torch.ones(1, 4).bool(), torch.tensor([[False, True, True, False]])
    paths = torch.tensor([(1, a, b, 0) for a, b in itertools.product(range(5), repeat=2)])
    every = heads.crf(logits.expand(25, -1, -1), paths, mask.expand(25, -1), "none").logsumexp(0)
    alone = -logits.log_softmax(-1)[0, [0, 3], [1, 0]].sum()
    loss = _tag_loss(heads, logits, paths[:1], mask, uncertain)
    assert loss.item() == pytest.approx((alone - every).item() / 2, abs=1e-4)


def test_a_lexicon_finds_phrases_suffixes_and_halves(tmp_path):
    xml, plain = tmp_path / "lexicon.xml", tmp_path / "lexicon.txt"
    xml.write_text(
        '<dimlex><orth type="cont"><part type="suffixal">ken</part></orth>'
        '<orth type="cont"><part>için</part></orth><orth><part>因为...所以...</part></orth>'
        '<orth type="discont"><part>hem</part><part>hem de</part></orth></dimlex>',
        encoding="utf-8",
    )
    plain.write_text("\ufeff-ken\r\nİÇİN\r\n\r\n因为…所以\r\nhem … hem de\r\n", encoding="utf-8")
    assert (lexicon := read_lexicon(xml)) == read_lexicon(plain)
    words = ["Gelirken", "Ken", "İçin", "所", "以"]
    assert lexicon.find(words) == [range(3, 5), range(1), range(2, 3)]
    xml.write_text("<dimlex>\n<orth></dimlex>")
    with pytest.raises(DiscourseError, match=r"lexicon\.xml:2: not valid XML"):
        read_lexicon(xml)
