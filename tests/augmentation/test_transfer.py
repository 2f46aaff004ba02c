from collections import Counter
from dataclasses import replace

import pytest

from hf_discourse.augmentation.bitext import Bitext, Side
from hf_discourse.augmentation.settings import Rules
from hf_discourse.augmentation.transfer import Transfer
from hf_discourse.formats.jsonl import from_record
from hf_discourse.formats.lexicon import Lexicon

from augmentation.parses import KNOWN, parse, sentence

ENGLISH = ["It rained.", "We left but they stayed."]
TURKISH = ["Yağmur yağdı.", "Biz gittik ama onlar kaldı."]
LINKS = [[(0, 0), (1, 1)], [(0, 0), (1, 1), (2, 2), (3, 3), (4, 4)]]


BUT = ("Explicit", "but", "We left", "they stayed", "Comparison.Contrast", 0.9)
SO = ("Implicit", "", "It rained", "We left but they stayed", "Contingency.Cause", 0.9)


def transferred(source, *targets, known=KNOWN, links=LINKS):
    bitext = Bitext.of(*(Side(list(map(sentence, side))) for side in (ENGLISH, TURKISH)), links)
    return Transfer(bitext, Rules("transfer", known), Counter()).run("a", [source], targets)


def transfer(source, *targets, **options):
    parses = [parse(TURKISH, *rows) for rows in targets]
    document = transferred(parse(ENGLISH, *source), *parses, **options)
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


def directed(lines, row, level3):
    document = parse(lines, row)
    return replace(document, relations=(replace(document.relations[0], level3=level3),))


@pytest.mark.parametrize(
    ("arg1", "level3"), [("Biz gittik", "Arg2-as-denier"), ("Yağmur yağdı", None)]
)
def test_a_level_3_never_outlives_its_sense_or_arguments(arg1, level3):
    source = directed(ENGLISH, (*BUT[:4], "Comparison.Concession", 0.9), "Arg2-as-denier")
    target = directed(TURKISH, (*ama(0.9, arg1)[:4], "Contingency.Cause", 0.9), "Result")
    [relation] = from_record(transferred(source, target).to_dict()).relations
    assert (relation.senses, relation.level3) == (("Comparison.Concession",), level3)


@pytest.mark.parametrize(
    ("arguments", "level3"), [(SO[2:4], "Arg2-as-denier"), (BUT[2:4], None)], ids=["lines", "none"]
)
def test_a_carried_connective_has_a_level_3_if_its_arguments_came_too(arguments, level3):
    row = ("Explicit", "but", *arguments, "Comparison.Concession", 0.9)
    [relation] = transferred(directed(ENGLISH, row, "Arg2-as-denier"), parse(TURKISH)).relations
    assert (relation.connective_text, relation.level3) == ("ama", level3)


@pytest.mark.parametrize("side", [0, 1])
def test_a_connective_with_no_arg1_is_not_taught_as_a_plain_word(side):
    parses = [parse(ENGLISH), parse(TURKISH)]
    [lone] = (parse(ENGLISH, BUT), parse(TURKISH, ama(0.9)))[side].relations
    parses[side] = replace(parses[side], unattached=(replace(lone, arg1=()),))
    document = transferred(*parses)
    assert [document.text[start:end] for start, end in document.uncertain] == ["ama"]
