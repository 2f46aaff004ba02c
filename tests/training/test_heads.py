import json
from dataclasses import replace

from hf_discourse import Parser, load_corpus
from hf_discourse.evaluation.figures import headline
from hf_discourse.modeling.checkpoint import load_model
from hf_discourse.text.windows import overlapping_windows
from hf_discourse.training.examples import prepare
from hf_discourse.training.mixture import collate
from hf_discourse.training.objective import head_losses

from support import (
    BECAUSE,
    train_tiny,
)


def test_every_head_learns(parser, encoder, tmp_path):
    gold = load_corpus("sample")["train"]
    untrained = Parser.from_pretrained(train_tiny(encoder, tmp_path / "run", max_steps=1))
    before, after = (headline(each.engine.score(gold)) for each in (untrained, parser))
    assert len(after) == 5
    for name in after:
        assert before[name] < 0.5 < 0.7 < after[name], name


def test_the_refitted_implicit_head_learns_even_on_an_untrained_encoder(encoder, tmp_path):
    def accuracy(name, **options):
        folder = train_tiny(encoder, tmp_path / name, max_steps=1, lora={"rank": 2}, **options)
        report = Parser.from_pretrained(folder).engine.score(load_corpus("sample")["train"])
        return report["implicit_sense_level2"]["accuracy"]

    assert accuracy("plain") < 0.6 < 0.8 < accuracy("refitted", refit_penalty=0.01, refit_share=1)


def test_a_missing_layer_is_left_out_of_the_loss(checkpoint):
    model = load_model(checkpoint)
    document = replace(load_corpus("sample")["train"][0], layers=frozenset({"connectives"}))
    example = prepare(document, model.cutter(document.text), model.settings)
    batch = collate(model, [(example, overlapping_windows(example.pieces, 62)[0])])
    targets = batch.pop("targets")
    losses = head_losses(model.heads, model(**batch), targets)
    assert {name for name, loss in losses.items() if loss > 0} == {"connective"}


def test_a_head_without_labels_is_left_out_of_the_checkpoint(encoder, tmp_path):
    record = {"text": BECAUSE, "relations": [{"type": None, "connective": [[25, 32]]}]}
    (tmp_path / "a.jsonl").write_text(json.dumps(record | {"layers": ["connectives"]}))
    folder = train_tiny(encoder, tmp_path / "run", corpora=[str(tmp_path / "a.jsonl")])
    assert load_model(folder).settings.heads == ["connective"]
