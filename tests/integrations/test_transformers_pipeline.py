import pytest
from transformers import pipeline

from hf_discourse.modeling.checkpoint import load_model

from support import BECAUSE, sample_texts


@pytest.fixture(scope="module")
def parse(checkpoint):
    return pipeline("discourse-parsing", model=str(checkpoint), device="cpu")


def test_it_gives_the_parsers_relations(parse, parser):
    texts = [*sample_texts(), ""]
    for found, document in zip(parse(texts), parser.pipe(texts), strict=True):
        assert [(r["arg2_text"], r["senses"]) for r in found] == [
            (r.arg2_text, list(r.senses)) for r in document.all_relations
        ]
    assert parse(BECAUSE, only="connectives")[0]["arg1"] == []
    assert list(parse(iter([BECAUSE]), batch_size=2)) == [parse(BECAUSE)]
    with pytest.raises(TypeError, match="unknown option 'stride'"):
        parse(BECAUSE, stride=3)


def test_what_it_saves_needs_no_remote_code(parse, tmp_path):
    parse.save_pretrained(tmp_path)
    assert "custom_pipelines" not in (tmp_path / "config.json").read_text()
    assert not list(tmp_path.glob("*.py"))
    assert pipeline("discourse-parsing", model=tmp_path)(BECAUSE) == parse(BECAUSE)
    stock = pipeline("token-classification", model=tmp_path, aggregation_strategy="simple")
    assert [BECAUSE[span["start"] : span["end"]].strip() for span in stock(BECAUSE)] == ["because"]


@pytest.mark.parametrize("model", [None, "bundled", "bundled-small"])
def test_a_bundled_model_is_never_looked_up_on_the_hub(model, checkpoint, monkeypatch):
    asked = []

    def load(name, revision):
        asked.append((name, revision))
        return load_model(checkpoint)

    monkeypatch.setattr("hf_discourse.modeling.checkpoint.load_model", load)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    (relation,) = pipeline("discourse-parsing", model=model, device="cpu")(BECAUSE)
    assert relation["connective_text"] == "because" and asked == [(model or "bundled-small", None)]
