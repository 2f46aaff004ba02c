import json

import pytest

from hf_discourse import Document, Relation, load_corpus
from hf_discourse.publishing.discretion import without_folders

from support import BECAUSE, train_tiny, write

IDS = {
    "/home/me/a/essay.txt": "essay.txt-2",
    "/home/me/b/essay.txt": "essay.txt-3",
    "essay.txt": "essay.txt",
    "C:\\Users\\me\\class.xlsx:2": "class.xlsx:2",
    "pupils/b1/other.docx": "other.docx",
    "2024/17": "2024/17",
}


@pytest.fixture
def records(tmp_path):
    relation = Relation("Explicit", ((25, 32),), ((0, 24),), ((33, 54),), ("Contingency.Cause",))
    meta = {"level": "B1", "email": "pupil@example.org"}
    documents = (Document(id, BECAUSE, (relation,), meta=meta) for id in IDS)
    return write(tmp_path / "mine.jsonl", (json.dumps(d.to_dict()) for d in documents))


@pytest.mark.parametrize(("words", "meta"), [((), {}), (("--field", "level"), {"level": "B1"})])
def test_only_named_fields_and_no_paths_are_published(cli, records, tmp_path, words, meta):
    assert cli("data", "export", tmp_path / "out", "--corpus", records, *words).code == 0
    documents = load_corpus(tmp_path / "out")["train"]
    assert [(d.id, d.meta) for d in documents] == [(id, meta) for id in IDS.values()]
    rows = load_corpus(tmp_path / "out").to_datasets("relations")["train"]
    assert list(rows["document"]) == list(IDS.values())


def test_a_push_sends_no_other_field(hub, cli, records):
    words = ("data", "push", "lab/mine", "--corpus", records, "--license", "cc0-1.0")
    cli(*words, "--field", "grade").refused("no document has the field 'grade'")
    assert cli(*words).code == 0
    assert [d.meta for d in load_corpus("lab/mine:mine")["train"]] == [{}] * len(IDS)


def test_our_own_corpora_keep_their_meta(cli, tmp_path):
    assert cli("data", "export", tmp_path / "out", "--corpus", "checklist").code == 0
    assert load_corpus(tmp_path / "out")["dev"][0].meta["kind"] == "ordinary"


def test_an_exported_model_holds_no_path(cli, encoder, records, tmp_path):
    run = train_tiny(encoder, tmp_path / "run", corpora=[str(records)])
    assert str(tmp_path) not in (run / "README.md").read_text()
    assert cli("export", tmp_path / "out", "--model", run).code == 0
    saved = b"".join(path.read_bytes() for path in (tmp_path / "out").iterdir())
    assert str(tmp_path).encode() not in saved and str(encoder).encode() not in saved


def test_a_hub_id_and_a_relative_name_are_no_paths():
    recipe = {"encoder": "lab/encoder", "corpora": [{"name": "pdtb=/data/LDC"}, {"name": "~/mine"}]}
    expected = {"encoder": "lab/encoder", "corpora": [{"name": "LDC"}, {"name": "mine"}]}
    assert without_folders(recipe) == expected
