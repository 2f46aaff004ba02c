import json

import regex
import torch

from hf_discourse import load_corpus
from hf_discourse.modeling.checkpoint import load_model
from hf_discourse.text.windows import overlapping_windows
from hf_discourse.training.recipe import read_recipe
from hf_discourse.training.run import build_trainer, train

from support import (
    BECAUSE,
    NO_PACKAGE,
    ROOT,
    python,
    sample_texts,
    tiny_recipe,
)


def test_the_stock_pipeline_agrees_without_this_package(checkpoint, parser):
    passages = [text.split("\n\n")[0] for text in sample_texts()]
    code = NO_PACKAGE + (
        "import json; from transformers import pipeline\n"
        "tag = pipeline('token-classification', model=sys.argv[1], aggregation_strategy='simple')\n"
        "spans = lambda text: [text[s['start']:s['end']].strip() for s in tag(text)]\n"
        "print(json.dumps(list(map(spans, sys.argv[2:]))))"
    )
    result = python(code, checkpoint, *passages, env={"HF_HUB_DISABLE_PROGRESS_BARS": "1"})
    parsed = parser.pipe(passages, only="connectives")
    ours = [[d.text[a:b] for r in d.relations for a, b in r.connective] for d in parsed]
    assert json.loads(result.out) == ours and all(ours) and result.err == ""


def test_the_stock_tokenizer_reads_wrapped_chinese_as_we_do(checkpoint):
    model, text = load_model(checkpoint), "因为下雨，\r\n所以 比赛\n取消了。"
    stock = model.tokenizer(text, add_special_tokens=False)
    assert stock.input_ids == model.cutter(text).ids.tolist()
    assert text[slice(*stock.token_to_chars(len(stock.input_ids) - 2))] == "了"


def test_chinese_characters_are_still_apart_after_a_reload(checkpoint):
    pieces = load_model(checkpoint).cutter(sample_texts()[2])
    assert not any(
        regex.search(r"\p{Han}.", pieces.text[a:b])
        for a, b in zip(pieces.starts, pieces.ends, strict=True)
    )


def test_a_merged_checkpoint_is_the_model_that_lora_trained(encoder, tmp_path):
    path = tiny_recipe(encoder, tmp_path / "run", lora={"rank": 4}, learning_rate=0.02)
    trainer = build_trainer(read_recipe(path), [load_corpus("sample")])
    trainer.train()
    folder = train(read_recipe(path))
    trained, merged, compact = (
        trainer.objective.model.eval(),
        load_model(folder),
        load_model(folder / "compact"),
    )
    pieces = merged.cutter(BECAUSE)
    inputs = merged.inputs([(pieces, overlapping_windows(pieces, 62)[0])])
    inputs["conventions"] = torch.zeros(1, dtype=torch.int64)
    tags = merged(**inputs).tags
    assert tags.equal(compact(**inputs).tags)
    torch.testing.assert_close(tags, trained(**inputs).tags, atol=0.02, rtol=0)
    stock = merged.stock(inputs["input_ids"], inputs["attention_mask"]).logits
    torch.testing.assert_close(tags, stock, atol=1e-4, rtol=0)


def test_the_stock_pipeline_may_read_as_much_as_the_encoder_holds(checkpoint):
    assert json.loads((checkpoint / "tokenizer_config.json").read_text())["model_max_length"] == 256
    assert load_model(checkpoint).settings.window == 64


def test_no_saved_graph_holds_a_path_of_this_machine(checkpoint):
    assert str(ROOT).encode() not in (checkpoint / "discourse_graphs.safetensors").read_bytes()
