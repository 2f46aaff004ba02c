import sys

import pytest
from huggingface_hub import constants

from hf_discourse import DiscourseError, Parser

from publishing.loopback_hub import READ_TOKEN, WRITE_TOKEN
from support import (
    BECAUSE,
    NO_PACKAGE,
    ROOT,
    free_port,
    python,
    run,
    train_tiny,
)


def test_a_pushed_model_serves_the_stock_pipeline_also_offline(hub, cli, checkpoint):
    assert cli("push", "lab/tiny", "--model", checkpoint).code == 0
    repository = hub.repositories["model", "lab/tiny"]
    assert len(repository.commits) == 2 and hub.large_files
    assert 'model="lab/tiny"' in repository.files["README.md"].decode()
    code = NO_PACKAGE + (
        "from transformers import pipeline\n"
        "tag = pipeline('token-classification', model='lab/tiny', aggregation_strategy='simple')\n"
        "print([sys.argv[1][s['start']:s['end']].strip() for s in tag(sys.argv[1])])"
    )
    assert python(code, BECAUSE, env=hub.env).out == "['because']\n"
    assert python(code, BECAUSE, env=hub.env | {"HF_HUB_OFFLINE": "1"}).out == "['because']\n"


def test_the_parser_loads_each_revision_also_offline(
    hub, cli, checkpoint, encoder, tmp_path, monkeypatch
):
    cli("push", "lab/tiny", "--model", checkpoint)
    first = hub.repositories["model", "lab/tiny"].head
    cli(
        "push",
        "lab/tiny",
        "--model",
        train_tiny(encoder, tmp_path / "other", heads={"connective": 1}),
    )
    for offline in (False, True):
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", offline)
        old = Parser.from_pretrained("lab/tiny", revision=first).parse(BECAUSE)
        assert old.relations[0].connective_text == "because" and "senses" in old.layers
        assert Parser.from_pretrained("lab/tiny").parse(BECAUSE).layers == {"connectives"}


def test_what_cannot_be_fetched_is_named(hub, cli, checkpoint, monkeypatch, tmp_path):
    cli("push", "lab/tiny", "--model", checkpoint)
    cli("parse", "--text", "a", "--model", "lab/none").refused("lab/none", "no such repository")
    cli("parse", "--text", "a", "--model", "lab/tiny", "--revision", "v9").refused("revision")
    monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{free_port()}")
    cli("parse", "--text", "a", "--model", "lab/tiny").refused("network")
    monkeypatch.setenv("HF_DISCOURSE_CACHE", str(tmp_path))  # a converted model needs no download
    cli("parse", "--text", "a", "--model", "bundled").refused("xlm-roberta-base", "network")


def test_a_dry_run_lists_the_files_and_needs_no_token(hub, cli, checkpoint, monkeypatch):
    monkeypatch.delenv("HF_TOKEN")
    listed = cli("push", "lab/tiny", "--model", checkpoint, "--dry-run").out.split()
    assert {"README.md", "config.json", "discourse_heads.safetensors"} < set(listed)
    assert (
        "sample/relations/train.parquet"
        in cli("data", "push", "lab/d", "--corpus", "sample", "--dry-run").out
    )
    assert not hub.repositories


@pytest.mark.parametrize(
    ("token", "repo_id", "cause"),
    [
        ("", "lab/tiny", "needs a Hub token"),
        ("hf_wrongwrongwrong", "lab/tiny", "did not accept the token"),
        (READ_TOKEN, "lab/tiny", "write access"),
        (WRITE_TOKEN, "elsewhere/tiny", "no such repository or namespace"),
        (WRITE_TOKEN, "a/b/c", "not a repository id"),
    ],
)
def test_a_refused_push_says_why(hub, cli, checkpoint, monkeypatch, token, repo_id, cause):
    monkeypatch.setenv("HF_TOKEN", token)
    result = cli("push", repo_id, "--model", checkpoint)
    result.refused(cause)
    assert not hub.repositories and not (token and token in result.err + result.out)


@pytest.mark.parametrize(
    ("route", "fault", "cause"),
    [
        ("put", "drop", "connection was lost"),
        ("put", 500, "error 500"),
        ("commit", 503, "error 503"),
        ("commit", "drop", "connection was lost"),
    ],
)
def test_a_failed_upload_changes_nothing_and_can_be_repeated(
    hub, cli, checkpoint, route, fault, cause
):
    cli("push", "lab/tiny", "--model", checkpoint)
    repository = hub.repositories["model", "lab/tiny"]
    head = repository.head
    hub.large_files.clear()
    hub.faults[route] = fault
    cli("push", "lab/tiny", "--model", checkpoint).refused(cause)
    assert repository.head == head
    hub.faults.clear()
    assert cli("push", "lab/tiny", "--model", checkpoint).code == 0
    assert repository.files["model.safetensors"] == (checkpoint / "model.safetensors").read_bytes()


def test_a_recipe_pushes_and_keeps_its_token_out_of_every_file(
    hub, encoder, tmp_path, monkeypatch, capsys
):
    monkeypatch.delenv("HF_TOKEN")
    options = {"push_to_hub": True, "hub_model_id": "lab/run", "save_strategy": "epoch"}
    with pytest.raises(DiscourseError, match="needs a Hub token"):
        train_tiny(encoder, tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()
    hub.faults["commit"] = 500
    with pytest.raises(DiscourseError, match="error 500"):
        train_tiny(encoder, tmp_path / "run", hub_token=WRITE_TOKEN, **options)
    hub.faults.clear()
    folder = train_tiny(encoder, tmp_path / "run", hub_token=WRITE_TOKEN, **options)
    files = hub.repositories["model", "lab/run"].files
    assert "model.safetensors" in files and not any("/" in name for name in files)
    saved = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    assert not any(WRITE_TOKEN.encode() in data for data in [*saved, *files.values()])
    assert WRITE_TOKEN not in "".join(capsys.readouterr())


def test_the_release_script_publishes_the_model_and_the_datasets(hub, checkpoint):
    script = ROOT / "scripts" / "release.py"
    result = run(
        sys.executable, script, "lab", "--model", checkpoint, "--corpus", "sample", env=hub.env
    )
    assert result.code == 0, result.err
    assert "config.json" in hub.repositories["model", "lab/hf-discourse"].files
    assert "corpora.json" in hub.repositories["dataset", "lab/hf-discourse-corpora"].files
