import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor as Pool

import datasets
import numpy as np
import pytest
import torch
from datasets.fingerprint import Hasher
from safetensors.torch import load_file, save_file

from hf_discourse import Parser
from hf_discourse.runtime import onnx_model
from hf_discourse.runtime.onnx_cache import files_key

from support import BECAUSE, BIN, analysis, python, run, sample_texts, states, train_tiny

PASSAGES = [passage for text in sample_texts() for passage in text.split("\n\n")]


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_a_back_end_agrees_with_float32(checkpoint, parser, backend):
    exact, fast = states(checkpoint, "torch-float32"), states(checkpoint, backend)
    assert (exact - fast).norm() < 0.05 * exact.norm()
    parses = Parser.from_pretrained(checkpoint, backend=backend).pipe(PASSAGES)
    same = [analysis(a) == analysis(b) for a, b in zip(parses, parser.pipe(PASSAGES), strict=True)]
    assert sum(same) > 0.9 * len(same)


@pytest.mark.parametrize("backend", ["onnx", "torch", "torch-float32"])
def test_a_result_does_not_depend_on_its_batch(checkpoint, backend):
    parser = Parser.from_pretrained(checkpoint, backend=backend, device="cpu")
    texts = [*PASSAGES[::3], *sample_texts()]
    for text, together in zip(texts, parser.pipe(texts), strict=True):
        alone = parser.parse(text)
        assert analysis(alone) == analysis(together)
        scores = [r.score for r in alone.relations]
        assert scores == pytest.approx([r.score for r in together.relations], abs=0.0011)


def test_the_int8_graph_gives_the_middle_layer_too(encoder, tmp_path):
    folder = train_tiny(encoder, tmp_path / "run", refit_penalty=0.1, refit_layer=1)
    exact, fast = (
        Parser.from_pretrained(folder, backend=backend).engine.model
        for backend in ("torch-float32", "onnx")
    )
    ids = torch.arange(5, 25)[None]
    found = fast.encoder({"input_ids": ids.numpy()})["middle"]
    last, middle = (each.detach().numpy() for each in exact.encode(ids, torch.ones_like(ids)))
    assert np.linalg.norm(found - middle) < 0.5 * np.linalg.norm(last - middle)


def test_threads_reach_the_back_end(cli, checkpoint, monkeypatch):
    sizes = []
    monkeypatch.setattr(onnx_model, "ThreadPoolExecutor", lambda n: sizes.append(n) or Pool(n))
    text = " ".join([BECAUSE] * 20)
    assert cli("parse", "--text", text, "--model", checkpoint, "--threads", 3).code == 0
    assert sizes == [3]


def test_parsing_leaves_no_telemetry(checkpoint, tmp_path, monkeypatch):
    for name in ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI", "GITHUB_ACTIONS"):
        monkeypatch.delenv(name, raising=False)
    words = ("parse", "--text", BECAUSE, "--model", checkpoint, "--backend", "onnx")
    assert run(BIN / "hf-discourse", *words, env={"HOME": str(tmp_path)}).records[0]["relations"]
    assert not list(tmp_path.rglob("*"))


def test_two_processes_convert_once(checkpoint, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_DISCOURSE_CACHE", str(tmp_path))
    words = [
        BIN / "hf-discourse",
        "parse",
        "--model",
        checkpoint,
        "--backend",
        "onnx",
        "--text",
        BECAUSE,
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    first, second = (p.communicate() for p in [subprocess.Popen(words, **pipes) for _ in range(2)])
    assert first[0] == second[0] != "" and (first[1] + second[1]).count("Converting") == 1
    code = (
        "import sys; from hf_discourse import Parser\n"
        "parser = Parser.from_pretrained(sys.argv[1], device='cpu')\n"
        "parser.parse('a'), parser.label('It rained', 'we left')\n"
        "print({'torch', 'transformers'} & sys.modules.keys())"
    )
    warm = python(code, checkpoint)
    assert (warm.out, warm.err) == ("set()\n", "")


def test_a_cache_that_cannot_be_written_falls_back_to_torch(cli, checkpoint, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HF_DISCOURSE_CACHE", str(tmp_path / "file" / "cache"))
    words = ("parse", "--text", BECAUSE, "--model", checkpoint, "--device", "cpu")
    result = cli(*words)
    assert result.code == 0 and result.records[0]["relations"]
    assert result.err.count("\n") == 1 and "runs in torch" in result.err
    cli(*words, "--backend", "onnx").refused("HF_DISCOURSE_CACHE")


def test_shards_of_another_back_end_name_the_option_that_finishes_them(cli, checkpoint, tmp_path):
    (tmp_path / "a.txt").write_text(BECAUSE, encoding="utf-8")
    words = ("parse", tmp_path / "a.txt", "--model", checkpoint, "--device", "cpu")
    words += ("-o", f"{tmp_path}/out/")
    assert cli(*words, "--backend", "torch").code == 0
    cli(*words).refused("finish it with --backend torch")
    assert cli(*words, "--backend", "torch").code == 0


@pytest.mark.parametrize(
    "changes",
    [
        {"conventions": ["bank", "gdtb"]},
        {"refit_penalty": 0.1, "refit_layer": 1},
        {"unit": "passage"},
        {"unit": "sentence", "tagger": "bilstm"},
        {"heads": {"connective": 1, "argument": 1}, "tagger": "bigru"},
    ],
)
def test_traced_heads_answer_as_torch_does_at_any_size(encoder, tmp_path, changes):
    folder = train_tiny(encoder, tmp_path / "run", **changes)
    exact, fast = (
        Parser.from_pretrained(folder, backend=backend, device="cpu").engine.model
        for backend in ("torch-float32", "onnx")
    )
    heads, rng = exact.settings.heads, np.random.default_rng(0)
    if "argument" in heads:
        exact.heads.argument.is_quick = True

    def float32_encoder(batch):
        ids, mask = (torch.from_numpy(batch[key]) for key in ("input_ids", "attention_mask"))
        last, middle = (each.detach().numpy() for each in exact.encode(ids, mask))
        return {"last_hidden_state": last, "middle": middle}

    fast.encoder = float32_encoder
    for text, count in (("a", 1), ("It rained.", 2), (BECAUSE, 7), (PASSAGES[1], 13)):
        pieces = exact.cutter(text)
        window = [(pieces, exact.windows(pieces)[0])]
        convention = [len(exact.settings.conventions) // 2]
        one, other = exact.read(window, convention), fast.read(window, convention)
        length = one.mask.shape[1]
        edges = np.sort(rng.integers(1, length - 1, (count, 4)))
        anchors = {"rows": np.zeros(count, int), "pieces": np.eye(length, dtype=bool)[edges[:, 2]]}
        asked = {"labels": anchors | {"edges": edges}} if "type" in heads else {}
        if "argument" in heads:
            kinds = rng.integers(0, 3, count)
            asked["arguments"] = anchors | {"kinds": kinds, "crosses": edges[:, 0] % 2 == 0}
            asked["partners"] = {"pairs": edges[:, :3] * [0, 1, 1]}
        answers = [(one.ask(*item), other.ask(*item)) for item in asked.items()]
        for wanted, found in [(one.first_look, other.first_look), *answers]:
            for name in wanted:
                # Where no arguments will do, the pointers mean nothing.
                rows = wanted["shares"] > 0 if name == "pointers" else slice(None)
                np.testing.assert_allclose(found[name][rows], wanted[name][rows], 1e-3, 1e-3)


def test_the_cache_key_follows_the_weights(checkpoint, tmp_path):
    copy = shutil.copytree(checkpoint, tmp_path / "copy")
    assert files_key(copy) == files_key(checkpoint)
    tensors = load_file(checkpoint / "model.safetensors")
    save_file(
        {name: torch.neg(value) for name, value in tensors.items()}, copy / "model.safetensors"
    )
    assert files_key(copy) != files_key(checkpoint)


def test_an_export_carries_its_onnx_encoder(cli, checkpoint, tmp_path, monkeypatch):
    assert cli("export", tmp_path / "out", "--model", checkpoint, "--onnx").code == 0
    monkeypatch.setenv("HF_DISCOURSE_CACHE", str(tmp_path / "cache"))
    assert Parser.from_pretrained(tmp_path / "out", backend="onnx").parse(BECAUSE).relations
    assert not (tmp_path / "cache").exists()
    (tmp_path / "out" / "onnx" / "encoder_int8.onnx").write_bytes(b"broken")
    cli("parse", "--text", "a", "--model", tmp_path / "out", "--backend", "onnx").refused("damaged")


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked")
@pytest.mark.parametrize("processes", [None, 2])
@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_a_parser_works_inside_dataset_map(checkpoint, processes, backend):
    parser = Parser.from_pretrained(checkpoint, backend=backend, device="cpu")
    expected = [document.to_dict()["relations"] for document in parser.pipe(PASSAGES[:8])]

    def annotate(batch):
        return {"relations": [d.to_dict()["relations"] for d in parser.pipe(batch["text"])]}

    dataset = datasets.Dataset.from_dict({"text": PASSAGES[:8]})
    assert list(dataset.map(annotate, batched=True, num_proc=processes)["relations"]) == expected
    assert len(pickle.dumps(parser)) < 1000
    assert Hasher.hash(parser) == Hasher.hash(
        Parser.from_pretrained(checkpoint, backend=backend, device="cpu")
    )
