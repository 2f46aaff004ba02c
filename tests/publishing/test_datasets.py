import json

import pytest
from huggingface_hub import DatasetCard, ModelCard
from safetensors.torch import load_file

from hf_discourse import DiscourseError, load_corpus

from support import (
    NO_PACKAGE,
    pipe_row,
    python,
    train_tiny,
    write_pair,
)


def test_stock_datasets_loads_all_three_configurations(hub, cli):
    assert cli("data", "push", "lab/data", "--corpus", "sample").code == 0
    code = NO_PACKAGE + (
        "import datasets, json\n"
        "datasets.config.USE_PARQUET_EXPORT = False\n"
        "load = lambda view: datasets.load_dataset('lab/data', f'sample-{view}')\n"
        "documents, tags, rows = map(load, ['documents', 'connectives', 'relations'])\n"
        "row, sentence = rows['train'][0], tags['train'][0]\n"
        "print(json.dumps([list(documents), row['connective'], row['arg2'],\n"
        "    rows['train'].features['sense'].int2str(row['sense']), sentence['tokens'][4:6],\n"
        "    tags['train'].features['tags'].feature.int2str(sentence['tags'][4:6])]))"
    )
    assert json.loads(python(code, env=hub.env).out) == [
        ["train", "validation"],
        "because",
        "the pitch was flooded",
        "Contingency",
        ["off", "because"],
        ["O", "B-CONN"],
    ]


def test_training_from_the_hub_equals_training_from_the_files(hub, cli, encoder, tmp_path):
    cli("data", "push", "lab/data", "--corpus", "sample")
    assert load_corpus("lab/data:sample").splits == load_corpus("sample").splits
    ours = train_tiny(encoder, tmp_path / "files")
    theirs = train_tiny(encoder, tmp_path / "hub", corpora=["lab/data"])
    for name in ("model.safetensors", "discourse_heads.safetensors"):
        a, b = load_file(ours / name), load_file(theirs / name)
        assert all(a[key].equal(b[key]) for key in a)
    assert ModelCard.load(theirs / "README.md").data.datasets == ["lab/data"]


@pytest.fixture
def own_corpus(tmp_path):
    row = pipe_row("Explicit", "11..13", "0..9", "14..21", "Contingency.Cause")
    return lambda folder, name: write_pair(tmp_path / folder, "It rained, so we left.", row, name)


def test_licensed_text_never_goes_public(hub, cli, own_corpus, tmp_path):
    folder = own_corpus("copy", "wsj_0200")
    cli("data", "export", tmp_path / "exported", "--corpus", f"pdtb={folder}")
    for corpus in (
        f"pdtb={folder}",
        f"tdb={folder}",
        f"cdtb={folder}",
        folder,
        tmp_path / "exported",
    ):
        result = cli(
            "data", "push", "lab/d", "--corpus", "sample", "--corpus", corpus, "--license", "mit"
        )
        result.refused("never pushed to a public repository", "licensed")
    assert not hub.repositories
    cli("data", "push", "lab/open", "--corpus", "sample")
    cli("data", "push", "lab/open", "--corpus", folder, "--private").refused("is public")
    assert not any("copy" in name for name in hub.repositories["dataset", "lab/open"].files)
    assert cli("data", "push", "lab/closed", "--corpus", folder, "--private").code == 0
    assert hub.repositories["dataset", "lab/closed"].private


def test_an_undeclared_licence_is_refused_and_a_second_push_keeps_the_first(hub, cli, own_corpus):
    folder = own_corpus("mine", "a.txt")
    cli("data", "push", "lab/d", "--corpus", folder).refused("not declared")
    cli("data", "push", "lab/d", "--corpus", folder, "--license", "unknown").refused(
        "open licences"
    )
    cli("data", "push", "lab/d", "--corpus", "sample")
    cli("data", "push", "lab/d", "--corpus", folder, "--license", "cc-by-sa-4.0")
    card = DatasetCard(hub.repositories["dataset", "lab/d"].files["README.md"].decode())
    assert {"sample-documents", "mine-relations"} < {c["config_name"] for c in card.data.configs}
    assert card.data.license == "cc-by-sa-4.0" and "| mine | train | 1 | 1 | 0 |" in card.text
    with pytest.raises(DiscourseError, match="NAME one of sample, mine"):
        load_corpus("lab/d")
