"""Files that released versions wrote still open, with the same results."""

import csv
import io
import json
import subprocess
import tarfile
from pathlib import Path

import pytest
import yaml

from hf_discourse import Parser, load_corpus
from hf_discourse.training.recipe import read_recipe
from hf_discourse.training.run import train

from released.comparing import EXPECTED, TEXTS, assert_kept, read_records
from support import ROOT

RELEASE = "21aa176"
PARSE = ("parse", "gold.jsonl", "--model", "format-1", "--backend", "torch-float32")


def unscored(value):
    """Formats 1 and 2 weighed a missing Arg1 otherwise, so conversion moves their scores."""
    if isinstance(value, dict):
        return {key: unscored(each) for key, each in value.items() if not key.endswith("score")}
    return list(map(unscored, value)) if isinstance(value, list) else value


def parsed_by(model):
    parser = Parser.from_pretrained(model, backend="torch-float32", device="cpu")
    return [document.to_dict() | {"model": None} for document in parser.pipe(TEXTS)]


@pytest.mark.parametrize("model", EXPECTED["parses"])
def test_a_checkpoint_gives_the_same_relations(stored, model):
    assert_kept(parsed_by(model), unscored(EXPECTED["parses"][model]))


@pytest.mark.parametrize("model", ["55dd95c/format-3", "55dd95c/format-3/compact"])
def test_a_checkpoint_of_format_3_gives_the_same_records(stored, model):
    expected = json.loads((stored / "55dd95c" / "parses.json").read_text(encoding="utf-8"))
    assert_kept(parsed_by(model), expected)
    quick = Parser.from_pretrained(model, backend="onnx").pipe(TEXTS)
    assert_kept([d.to_dict() for d in quick], unscored(expected))


def test_corrected_records_open_whole(stored):
    path = stored / "55dd95c" / "corrected.jsonl"
    first, *_ = documents = load_corpus(path)["train"]
    assert first.checked and first.relations[0].edited
    assert_kept([document.to_dict() for document in documents], read_records(path))


def test_an_older_checkpoint_has_no_sense_tags_to_export(stored, cli):
    cli("export", "out", "--model", "format-1", "--tags", "senses").refused("--tags senses needs")
    assert cli("export", "out", "--model", "format-1").code == 0
    assert parsed_by("out") == parsed_by("format-1")


def test_a_passage_model_gives_the_same_labels(stored):
    parser = Parser.from_pretrained("passages", backend="torch-float32", device="cpu")
    assert_kept(
        {text: parser.classify(text) for text in EXPECTED["passages"]}, EXPECTED["passages"]
    )


@pytest.mark.real
def test_the_first_bundled_weights_give_the_same_relations(tmp_path):
    command = ["git", "-C", ROOT, "archive", f"{RELEASE}:hf_discourse/bundled"]
    try:
        archive = subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs the repository's history")
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        for member in files:
            (tmp_path / member.name).write_bytes(files.extractfile(member).read())
    assert_kept(parsed_by(tmp_path), unscored(EXPECTED["bundled"]))


@pytest.mark.parametrize("name", EXPECTED["corpora"])
def test_an_output_loads_as_the_same_corpus(stored, name):
    records = [document.to_dict() for document in load_corpus(name)["train"]]
    assert_kept(records, EXPECTED["corpora"][name])


def test_parse_writes_the_same_records_and_rows(stored, cli):
    def rows(name):
        with Path(name).open(encoding="utf-8-sig", newline="") as stream:
            return [row | {"score": float(row["score"])} for row in csv.DictReader(stream)]

    assert_kept(cli(*PARSE).records, read_records(stored / "records.jsonl"))
    assert cli(*PARSE, "-o", "new.csv").code == 0
    assert_kept(rows("new.csv"), rows("records.csv"))
    assert list(rows("new.csv")[0])[:10] == list(rows("records.csv")[0])


def test_evaluate_reports_the_same_figures(stored, cli):
    words = ("--corpus", "gold.jsonl", "--split", "train", "--model", "format-1", "--json")
    assert_kept(json.loads(cli("evaluate", *words).out), EXPECTED["evaluate"])


def test_an_unfinished_folder_of_shards_is_finished(stored, cli):
    shards = sorted((stored / "shards").glob("part-*.jsonl"))
    expected, first = read_records(*shards), shards[0].stat().st_ino
    shards[1].unlink()
    (stored / "shards" / ".done").unlink()
    assert cli(*PARSE, "-o", "shards/").code == 0
    assert_kept(read_records(*shards), expected)
    assert shards[0].stat().st_ino == first and (stored / "shards" / ".done").exists()


@pytest.mark.parametrize("run", ["format-1", "format-2", "passages", "55dd95c/format-3"])
def test_a_saved_recipe_still_names_its_finished_run(stored, run):
    path = stored / run / "recipe.yaml"
    saved, weights = yaml.safe_load(path.read_text()), (stored / run / "model.safetensors")
    before = weights.read_bytes()
    assert_kept(read_recipe(path).to_dict(), saved)
    assert train(read_recipe(path)).resolve() == stored / run
    assert weights.read_bytes() == before


def test_a_saved_recipe_trains_on_from_its_run(stored):
    words = ["--init_from", "format-1", "--output_dir", "next", "--max_steps", "2"]
    rates = ["--learning_rate", "1e-8", "--head_learning_rate", "1e-8"]
    folder = train(read_recipe(stored / "format-1" / "recipe.yaml", words + rates))

    def connectives(records):
        return [r["connective"] for d in records for r in d["relations"] if r["connective"]]

    assert connectives(parsed_by(folder)) == connectives(EXPECTED["parses"]["format-1"])
