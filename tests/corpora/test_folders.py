import gzip
import json

import pytest

from hf_discourse import load_corpus
from hf_discourse.corpora.split_names import split_named

from support import pipe_row, rels_file, texts, token_file, write_pair

TEXT = "It rained, so we left."
ROW = pipe_row("Explicit", "11..13", "0..9", "14..21", "Contingency.Cause")
RECORD = json.dumps({"text": TEXT, "relations": []}) + "\n"
TOKENS = token_file({"a": "We left because/B it rained ."})


def lay_out(folder, *names):
    for name in names:
        if name.endswith("/"):
            write_pair(folder / name, TEXT, ROW)
        else:
            (folder / name).parent.mkdir(exist_ok=True)
            data = RECORD.encode()
            (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return account(folder)


def account(folder):
    corpus = load_corpus(folder)
    notes = {note.place.removeprefix(f"{folder}/"): note.left_out for note in corpus.notes}
    return {split: len(documents) for split, documents in corpus.splits.items()}, notes


def test_the_usual_names_give_their_split():
    names = {
        "dev": ["valid", "val", "Dev", "validation", "eng.pdtb.gum_dev", "dev-set"],
        "test": ["Test", "test_v2", "test-00000-of-00001", "my.test.gold", "testset"],
        "test2": ["x_test2"],
        "train": ["Training", "test_corpus_train"],
        None: ["contest", "evaluation", "part-000001", "my_test_essays"],
    }
    assert {split: {split} for split in names} == {
        s: set(map(split_named, names[s])) for s in names
    }


def test_every_record_file_is_loaded_or_noted(tmp_path):
    names = ("train.jsonl", "Valid.JSONL", "test.jsonl.gz", "x.ndjson", "sub/z.jsonl", "y.csv")
    assert lay_out(tmp_path, *names) == (
        {"train": 2, "dev": 1, "test": 1},
        {"x.ndjson": False, "sub/z.jsonl": True, "y.csv": True},
    )


@pytest.mark.parametrize(
    "names", [("train/", "validation/", "Test/"), ("./", "test/", "dev.jsonl")], ids=str
)
def test_splits_in_folders_and_files_go_together(tmp_path, names):
    assert lay_out(tmp_path, *names, "parsed.jsonl") == (
        {"train": 1, "dev": 1, "test": 1},
        {"parsed.jsonl": True},
    )


def test_the_annotators_own_file_needs_no_note(tmp_path, cli):
    write_pair(tmp_path, TEXT, ROW)
    (tmp_path / "ann" / "a.ann").write_text(ROW)
    (tmp_path / "ann" / "adjudication_groups.xml").write_text("<AdjudicationGroups/>")
    assert account(tmp_path) == ({"train": 1}, {"ann/a.ann": True})
    (tmp_path / "ann" / "b.xml").write_text("<Document/>")
    cli("data", "stats", tmp_path).refused("b.xml", "is XML")


def test_disrpt_rows_with_no_direction_or_unit(tmp_path):
    sense = ("explicit", "contingency.goal", "purpose")
    units = [("4-5", "1-2", "_"), ("_", "4-5", "1>2"), ("1-2,2", "4-5", "1<2")]
    (tmp_path / "c.tok").write_text(TOKENS)
    (tmp_path / "c.RELS").write_text(rels_file([("a", *each, *sense) for each in units]))
    assert account(tmp_path)[1] == {"c.RELS:3": True, "c.RELS:4": False}
    relations = load_corpus(tmp_path)["train"][0].relations
    assert [(*texts(r), r.senses) for r in relations] == [
        ("because", "We left", "it rained", ("Contingency.Purpose",))
    ] * 2


def test_older_senses_are_mapped_and_an_unknown_level_2_is_counted(tmp_path, cli):
    labels = ["Temporal.Synchrony", "Expansion.Restatement", "Expansion.Alternative"]
    labels += ["Expansion.List", "Temporal.Sideways"]
    write_pair(tmp_path, TEXT, "".join(ROW.replace("Contingency.Cause", each) for each in labels))
    assert [r.senses[0] for r in load_corpus(tmp_path)["train"][0].relations] == [
        *("Temporal.Synchronous", "Expansion.Level-of-detail", "Expansion.Disjunction"),
        *("Expansion.Conjunction", "Temporal"),
    ]
    assert cli("data", "stats", tmp_path).out.count("has no known level 2") == 1


def test_one_corpus_training_on_anothers_test_is_warned_of(tmp_path, cli):
    write_pair(tmp_path / "native", TEXT, ROW, "23/wsj_2301")
    (tmp_path / "eng.pdtb.pdtb").mkdir()
    tokens = TOKENS.replace("id = a", "id = wsj_2301")
    (tmp_path / "eng.pdtb.pdtb" / "eng.pdtb.pdtb_train.tok").write_text(tokens)
    result = cli("data", "stats", f"pdtb={tmp_path / 'native'}", tmp_path / "eng.pdtb.pdtb")
    assert "eng.pdtb.pdtb holds 1 of the test documents of pdtb" in result.err
