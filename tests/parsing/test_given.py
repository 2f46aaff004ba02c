import csv
from dataclasses import replace

import pytest

from hf_discourse import DiscourseError, Document, Parser, Relation
from hf_discourse.core.document import map_relations
from hf_discourse.core.senses import LEVEL3
from hf_discourse.training.recipe import read_recipe

from conll_files import conll_folder
from support import BECAUSE, GOLD, ROOT, texts, train_tiny, write

PAIR = ("The match was called off", "the pitch was flooded", "because")


def test_a_pair_gets_its_likeliest_sense(parser):
    label = parser.label(*PAIR)
    assert str(label).startswith("Explicit Contingency.Cause (") and "Cause" in repr(label)
    assert sum(label.probabilities.values()) == pytest.approx(1)
    assert label.score == round(max(label.probabilities.values()), 3)
    assert parser.label(*PAIR[:2]).type not in ("Explicit", "AltLex")


def test_a_batch_gives_what_each_pair_gives_alone(parser):
    pairs = [PAIR, (BECAUSE * 40, BECAUSE * 40), PAIR[:2], ("", "we left", "But")] * 3
    given = [dict(zip(("arg1", "arg2", "connective"), pair, strict=False)) for pair in pairs]
    for pair, label in zip(pairs, parser.label(given, batch_size=1), strict=True):
        assert label.probabilities == pytest.approx(parser.label(*pair).probabilities, abs=1e-4)
    assert parser.label([]) == []
    with pytest.raises(DiscourseError, match="pair 1: an argument has no words"):
        parser.label([PAIR, ("It rained", "…")])
    for wrong in ([PAIR[:2]], ["It rained"], ["It rained", 3]):
        with pytest.raises(TypeError, match="expected"):
            parser.label(*wrong)


def test_relabel_keeps_spans_and_reads_no_label(parser):
    gold = GOLD[0]
    blind = map_relations(gold, lambda r: replace(r, type=None, senses=(), level3=None))
    found = parser.relabel(blind)
    assert found == parser.relabel(gold)
    assert list(map(texts, found.relations)) == list(map(texts, gold.relations))
    pairs = zip(found.relations, gold.relations, strict=True)
    right = [(a.type, a.senses) == (b.type, b.senses[:1]) for a, b in pairs]
    assert sum(right) >= 0.8 * len(right)


def test_relabel_labels_an_unattached_relation_and_not_one_without_arguments(parser):
    bare = Relation("Explicit", ((25, 32),), senses=("Expansion.Manner",))
    document = Document("a", BECAUSE, (bare,), unattached=(replace(bare, arg2=((33, 54),)),))
    found = parser.relabel(document, keep_types=True)
    assert found.relations == (replace(bare, senses=()),)
    assert found.unattached[0].score and not found.unattached[0].arg1


def test_a_model_of_the_pdtb2_recipe_gives_level_3(encoder, tmp_path):
    recipe = read_recipe(ROOT / "recipes" / "pdtb2.yaml")
    corpus = f"pdtb2={conll_folder(tmp_path / 'en.train')}"
    folder = tmp_path / "run"
    train_tiny(encoder, folder, corpora=[corpus], conventions=recipe.conventions, max_steps=2)
    parser = Parser.from_pretrained(folder)
    label = parser.label(*PAIR, convention="pdtb2")
    assert label.level3 in LEVEL3[label.sense] and label.level3 in str(label)
    assert all(r.level3 for r in parser.relabel(GOLD[0]).relations if r.senses)
    with pytest.raises(DiscourseError, match="no convention 'other'"):
        parser.label(*PAIR, convention="other")


def test_a_table_keeps_its_columns_and_rows(cli, checkpoint, parser, tmp_path):
    rows = ["id;Arg1;Arg2;Connective;type", "007;{};{};{};".format(*PAIR)]
    table = write(tmp_path / "pairs.csv", [*rows, rows[1] + "Implicit", "9;;;;"])
    result = cli("label", table, "--model", checkpoint, "-o", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as stream:
        explicit, implicit, empty = csv.DictReader(stream)
    assert (explicit["id"], explicit["predicted_sense"]) == ("007", "Contingency.Cause")
    assert explicit["p_Contingency.Cause"] and "pairs.csv:4: an argument has no" in result.err
    assert (implicit["predicted_type"], empty["predicted_type"]) == (
        parser.label(*PAIR[:2]).type,
        "",
    )
    cli("label", table, "-o", table).refused("is also an input")
    cli("label", write(table, ["a,b", "1,2"])).refused("no column 'arg1' or 'arg2'")


def test_records_are_relabelled_as_a_corpus(cli, checkpoint, tmp_path):
    first = cli("label", conll_folder(tmp_path / "a"), "--model", checkpoint, "--keep-types")
    types = [relation["type"] for relation in first.records[0]["relations"]]
    assert types == ["Implicit", "Explicit", "Explicit", "EntRel"]
    shown = cli("label", tmp_path / "a", "--model", checkpoint, "--keep-types", "--format", "table")
    assert shown.code == 0 and "EntRel" in shown.out
    records = write(tmp_path / "records.jsonl", first.out.splitlines())
    assert cli("label", records, "--model", checkpoint, "--keep-types").records == first.records
