import json
import shutil

import numpy as np
import pytest
import torch
from transformers import pipeline

from hf_discourse import Parser
from hf_discourse.modeling.checkpoint import load_model
from hf_discourse.storage.packed import Vocabulary, read_layers, read_vocabulary, write_packed
from hf_discourse.training.vocabulary import product_quantised

from support import BECAUSE, BIN, GOLD, analysis, run, states, train_tiny, write


@pytest.fixture(scope="module")
def packed_run(checkpoint, made_once):
    """The tiny model goes on learning, on a quantised vocabulary."""
    changes = {"init_from": str(checkpoint), "packed": True, "replay": 0, "learning_rate": 1e-4}
    return made_once("packed", lambda folder: train_tiny(checkpoint, folder, **changes))


@pytest.fixture
def packed(packed_run, tmp_path):
    """With nothing beside it."""
    return shutil.copytree(packed_run / "packed", tmp_path / "alone")


def test_codes_keep_most_of_a_table():
    table = np.random.default_rng(0).normal(size=(3000, 8)).astype(np.float32)
    vocabulary = product_quantised(table)
    assert vocabulary.codes.nbytes == table.nbytes / 16
    assert np.square(vocabulary.table() - table).mean() < 0.12


def test_layers_come_back_to_within_a_step_beside_any_outlier(tmp_path):
    weight = np.random.default_rng(0).normal(size=(64, 96)).astype(np.float32)
    weight[:, 0], weight[1] = 500, 0
    layers = {"encoder.layer.0.weight": weight, "encoder.layer.0.bias": weight[2]}
    vocabulary = Vocabulary(np.zeros((1, 1), np.uint8), np.zeros((1, 1, 4), np.float32))
    write_packed(tmp_path, {}, "", vocabulary, layers)
    found = read_layers(tmp_path)
    assert np.abs(found["encoder.layer.0.weight"] - weight)[:, 32:].max() < 0.02
    assert np.array_equal(found["encoder.layer.0.bias"], weight[2])


def test_it_is_the_very_model_of_its_run_on_every_back_end(packed, packed_run):
    exact = states(packed, "torch-float32")
    assert torch.equal(exact, states(packed_run, "torch-float32"))
    assert (exact - states(packed, "onnx")).norm() < 0.05 * exact.norm()
    assert Parser.from_pretrained(packed).engine.score(GOLD)["connectives"]["f1"] > 0.7


def test_it_needs_no_cache_that_can_be_written(packed, tmp_path):
    (tmp_path / "home").touch()
    (scratch := tmp_path / "scratch").mkdir()
    env = {"HF_DISCOURSE_CACHE": str(tmp_path / "home" / "cache"), "TMPDIR": str(scratch)}
    result = run(BIN / "hf-discourse", "parse", "--text", BECAUSE, "--model", packed, env=env)
    assert [r["connective"] for r in result.records[0]["relations"]] == [[[25, 32]]]
    assert "torch" not in result.err and not list(scratch.iterdir())
    assert "for this run only" in result.err


def test_its_export_serves_the_stock_pipeline(cli, packed, tmp_path):
    assert cli("export", tmp_path / "out", "--model", packed).code == 0
    tag = pipeline("token-classification", str(tmp_path / "out"), aggregation_strategy="simple")
    assert [BECAUSE[each["start"] : each["end"]].strip() for each in tag(BECAUSE)] == ["because"]


def test_it_is_fine_tuned_from_its_own_layers(cli, packed, tmp_path):
    mine = write(tmp_path / "mine.jsonl", [json.dumps(GOLD[0].to_dict())])
    result = cli("finetune", mine, "-o", tmp_path / "new", "--model", packed)
    assert result.code == 0, result.err
    before, after = (states(folder, "torch-float32") for folder in (packed, tmp_path / "new"))
    assert 0 < (before - after).norm() < 0.1 * before.norm()
    assert not (tmp_path / "new" / "compact").exists()
    parses = (Parser.from_pretrained(each).parse(BECAUSE) for each in (packed, tmp_path / "new"))
    assert analysis(next(parses)) == analysis(next(parses)) != []


def test_a_later_stage_keeps_the_codes(checkpoint, packed, tmp_path):
    changes = {"init_from": str(packed), "packed": True, "replay": 0}
    later = train_tiny(checkpoint, tmp_path / "later", **changes)
    table = load_model(later).stock.get_input_embeddings().weight.detach().numpy()
    assert np.array_equal(table, read_vocabulary(packed).table())


@pytest.mark.parametrize("name", ["layers.safetensors", "tokenizer.json.xz", "encoder.json"])
def test_a_file_that_was_cut_short_is_named(cli, packed, name):
    (packed / name).write_bytes((packed / name).read_bytes()[:50])
    for backend in ("onnx", "torch"):
        cli("parse", "--text", BECAUSE, "--model", packed, "--backend", backend).refused(name)
