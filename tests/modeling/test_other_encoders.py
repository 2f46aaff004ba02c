"""Tiny encoders of other architectures than the one that we ship."""

import json
import shutil

import pytest
import torch
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForMaskedLM,
    AutoModelForTokenClassification,
)

from hf_discourse import DiscourseError, Parser
from hf_discourse.modeling import tracing
from hf_discourse.modeling.checkpoint import load_model
from hf_discourse.publishing.models import export_model

from support import BECAUSE, states, train_tiny

SIZES = {"vocab_size": 3000, "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
OWN = {
    "bert": {"intermediate_size": 64},
    "gpt2": {},
    "deberta-v2": {"intermediate_size": 64, "relative_attention": True, "pos_att_type": ["c2p"]},
    "modernbert": {"intermediate_size": 64, "local_attention": 8, "pad_token_id": 1},
}


def trained(kind, encoder, folder):
    shutil.copytree(encoder, folder / kind)
    auto = AutoModelForMaskedLM if kind == "modernbert" else AutoModel
    auto.from_config(AutoConfig.for_model(kind, **SIZES, **OWN[kind])).save_pretrained(
        folder / kind
    )
    return train_tiny(folder / kind, folder / "run", lora={"rank": 2}, learning_rate=0.02)


@pytest.mark.parametrize("kind", OWN)
def test_the_stock_model_and_onnx_give_what_torch_does(encoder, tmp_path, kind):
    run = trained(kind, encoder, tmp_path)
    export_model(tmp_path / "export", run)
    model, ids = load_model(run), torch.arange(5, 25)[None]
    ours = model(ids, torch.ones_like(ids), torch.ones(1, 20, 8).bool(), ids.new_zeros(1)).tags
    stock = AutoModelForTokenClassification.from_pretrained(tmp_path / "export")
    torch.testing.assert_close(stock(ids).logits, ours, atol=1e-3, rtol=0)
    exact = states(run, "torch-float32")
    for folder in (tmp_path / "export", run / "compact"):
        assert (exact - states(folder, "onnx")).norm() < 0.05 * exact.norm()


def test_an_export_whose_stock_model_would_tag_otherwise_is_refused(encoder, tmp_path):
    run = trained("modernbert", encoder, tmp_path)
    config = json.loads((run / "config.json").read_text())
    del config["discourse"]["reads_head"]  # as earlier releases trained it
    (run / "config.json").write_text(json.dumps(config))
    with pytest.raises(DiscourseError, match="ModernBertForTokenClassification does not give"):
        export_model(tmp_path / "export", run)
    assert not (tmp_path / "export").exists()


def test_an_encoder_that_cannot_be_traced_stays_in_torch(encoder, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(tracing, "_trace_encoder", lambda model: None)
    run = trained("gpt2", encoder, tmp_path)
    capsys.readouterr()
    assert Parser.from_pretrained(run, device="cpu").parse(BECAUSE).text == BECAUSE
    assert capsys.readouterr().err.count("runs in torch") == 1
    with pytest.raises(DiscourseError, match="--backend torch"):
        Parser.from_pretrained(run, backend="onnx")
