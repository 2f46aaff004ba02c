import json

import pytest

from hf_discourse import DiscourseError, Parser, load_corpus
from hf_discourse.modeling.checkpoint import load_model

from support import LINES, train_tiny, write


def test_a_run_continues_another(encoder, tmp_path):
    lora = {"rank": 4, "alpha": 12}
    first = train_tiny(encoder, tmp_path / "first", lora=lora, max_steps=20, refit_penalty=0.1)
    file = write(tmp_path / "mine.jsonl", [json.dumps(load_corpus("sample")["train"][0].to_dict())])
    still = {"learning_rate": 1e-12, "head_learning_rate": 1e-12, "corpora": [str(file)]}
    second = train_tiny(encoder, tmp_path / "second", lora=lora, init_from=str(first), **still)
    before, after = (load_model(folder).state_dict() for folder in (first, second))
    assert all((before[key] - after[key]).abs().max() < 1e-3 for key in before)
    corpora = json.loads((second / "metrics.json").read_text(encoding="utf-8"))["corpora"]
    assert list(corpora) == ["sample", "mine"]
    assert Parser.from_pretrained(second).parse(LINES[0]).text == LINES[0]
    for changes, need in (({"lora": {"rank": 2}}, "lora.rank"), ({"head_width": 16}, "width: 32")):
        with pytest.raises(DiscourseError, match=need):
            train_tiny(encoder, tmp_path / "bad", init_from=str(first), **{"lora": lora} | changes)


def test_an_encoder_cut_to_its_lower_layers_stays_so(encoder, tmp_path):
    lora = {"rank": 4}
    first = train_tiny(encoder, tmp_path / "first", lora=lora, encoder_layers=1)
    second = train_tiny(encoder, tmp_path / "second", lora=lora, init_from=str(first))
    for folder in (first, first / "compact", second, second / "compact"):
        model = load_model(folder)
        assert len(model.stock.base_model.encoder.layer) == 1
    for changes, need in (
        ({"encoder_layers": 3}, "encoder_layers is 3, but it has 2"),
        ({"encoder_layers": 2, "init_from": str(first)}, "give encoder_layers: 1"),
    ):
        with pytest.raises(DiscourseError, match=need):
            train_tiny(encoder, tmp_path / "bad", lora=lora, **changes)


def test_a_continued_run_learns_a_sense_that_its_head_never_met(encoder, tmp_path):
    def corpus(name, *labels):
        records = []
        for kind, sense in labels:
            relation = {"type": kind, "senses": [sense], "arg1": [[0, 9]], "arg2": [[18, 27]]}
            relation["connective"] = [[10, 17]] if kind == "Explicit" else []
            text = "We stayed because it rained."
            records.append({"id": kind, "text": text, "relations": [relation]})
        return [str(write(tmp_path / f"{name}.jsonl", map(json.dumps, records)))]

    cause, contrast = "Contingency.Cause", "Comparison.Contrast"
    options = {"lora": {"rank": 4}, "head_learning_rate": 1e-2, "max_steps": 30}
    early = corpus("early", ("Explicit", cause), ("Implicit", contrast))
    options["init_from"] = str(train_tiny(encoder, tmp_path / "first", corpora=early, **options))
    late = corpus("late", ("Explicit", contrast))
    second = train_tiny(encoder, tmp_path / "second", corpora=late, **options)
    for folder, accuracy in ((options["init_from"], 0), (second, 1)):
        report = Parser.from_pretrained(folder).engine.score(load_corpus(late[0])["train"])
        assert report["explicit_sense"]["accuracy"] == accuracy
    foreign = corpus("foreign", ("Explicit", "Temporal.Synchronous"))
    with pytest.raises(DiscourseError, match="has no label for Temporal"):
        train_tiny(encoder, tmp_path / "third", corpora=foreign, **options)
