"""Publishing and fetching, through the real clients against a loopback Hub."""

import json
import shutil
import sys

import pytest
from huggingface_hub import DatasetCard, ModelCard, constants
from huggingface_hub.utils import _http
from safetensors.torch import load_file

from hf_discourse import DiscourseError, Parser, load_corpus
from hf_discourse.hub.cards import plain
from hf_discourse.hub.licenses import strictest

from loopback_hub import READ_TOKEN, WRITE_TOKEN, Handler, State
from support import (
    BECAUSE,
    NO_PACKAGE,
    ROOT,
    free_port,
    pipe_row,
    python,
    run,
    serving,
    train_tiny,
    write_pair,
)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with serving(Handler) as server:
        server.state = state = State()
        state.env = {
            "HF_ENDPOINT": server.url,
            "HF_HOME": str(tmp_path / "home"),
            "HF_HUB_CACHE": str(tmp_path / "home" / "hub"),
            "HF_HUB_DISABLE_XET": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
        }
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(tmp_path / "token"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setattr(_http.time, "sleep", lambda _: None)
        monkeypatch.setenv("HF_TOKEN", WRITE_TOKEN)
        yield state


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


def test_what_cannot_be_fetched_is_named(hub, cli, checkpoint, monkeypatch):
    cli("push", "lab/tiny", "--model", checkpoint)
    cli("parse", "--text", "a", "--model", "lab/none").refused("lab/none", "no such repository")
    cli("parse", "--text", "a", "--model", "lab/tiny", "--revision", "v9").refused("revision")
    monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{free_port()}")
    cli("parse", "--text", "a", "--model", "lab/tiny").refused("network")
    cli("parse", "--text", "a").refused("xlm-roberta-base", "network")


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


def test_the_release_script_publishes_the_model_and_the_datasets(hub, checkpoint):
    script = ROOT / "scripts" / "release.py"
    result = run(
        sys.executable, script, "lab", "--model", checkpoint, "--corpus", "sample", env=hub.env
    )
    assert result.code == 0, result.err
    assert "config.json" in hub.repositories["model", "lab/hf-discourse"].files
    assert "corpora.json" in hub.repositories["dataset", "lab/hf-discourse-corpora"].files


def test_a_card_has_valid_metadata_and_the_models_own_output(encoder, checkpoint, tmp_path):
    text = ModelCard.load(checkpoint / "README.md").text
    assert "stride" in text and "max_steps: 500" in text and "('because', 'CONN')" in text
    folder = train_tiny(encoder, tmp_path / "run", eval_strategy="epoch", save_strategy="epoch")
    data = ModelCard.load(folder / "README.md").data
    scores = json.loads((folder / "metrics.json").read_text())["scores"]["dev"]["sample"]
    assert (data.pipeline_tag, data.language) == ("token-classification", ["en", "tr", "zh"])
    results = {result.metric_name: result.metric_value for result in data.eval_results}
    assert results["Type"] == round(100 * scores["type"]["macro_f1"], 1) and len(data.widget) == 3


@pytest.mark.parametrize(
    ("licenses", "expected"),
    [
        (["apache-2.0"], "apache-2.0"),
        (["apache-2.0", "cc-by-4.0"], "cc-by-4.0"),
        (["cc-by-4.0", "cc-by-nc-sa-4.0"], "cc-by-nc-sa-4.0"),
        (["cc-by-sa-4.0", "cc-by-nc-4.0"], "other"),
        (["cc-by-4.0", "restricted"], "other"),
        ([None], "other"),
    ],
)
def test_a_licence_is_no_looser_than_its_data(licenses, expected):
    assert strictest(licenses) == expected


def test_weights_take_on_every_demand_of_their_data():
    assert strictest(["cc-by-sa-4.0", "cc-by-nc-4.0"], holds_the_text=False) == "cc-by-nc-sa-4.0"


def test_names_stay_text_in_a_card():
    assert plain("<b>|[x](y)\n# z") == r"\<b\>\|\[x\](y) \# z"


def test_a_newer_or_incomplete_checkpoint_is_refused_by_name(cli, checkpoint, tmp_path):
    copy = shutil.copytree(checkpoint, tmp_path / "copy")
    (copy / "tokenizer.json").rename(tmp_path / "tokenizer.json")
    cli("parse", "--text", "a", "--model", copy).refused("tokenizer files are missing")
    (tmp_path / "tokenizer.json").rename(copy / "tokenizer.json")
    heads = copy / "discourse_heads.safetensors"
    heads.write_bytes(heads.read_bytes()[:100])
    cli("parse", "--text", "a", "--model", copy).refused(heads.name, "cannot be read")
    heads.unlink()
    cli("parse", "--text", "a", "--model", copy).refused(copy, heads.name, "missing")
    config = json.loads((copy / "config.json").read_text())
    config["discourse"]["format_version"] = 99
    (copy / "config.json").write_text(json.dumps(config))
    cli("export", tmp_path / "out", "--model", copy).refused(copy, "format version 99")
    assert not (tmp_path / "out").exists()
