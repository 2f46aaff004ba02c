import json
import shutil
from dataclasses import replace

import pytest
import regex
import torch
from safetensors.torch import load_file

from hf_discourse import DiscourseError, Parser, load_corpus
from hf_discourse.evaluation.figures import headline
from hf_discourse.modeling.checkpoint import load_model
from hf_discourse.modeling.windows import overlapping_windows
from hf_discourse.parsing.scoring import score_parser
from hf_discourse.training.examples import prepare
from hf_discourse.training.mixture import Mixture, collate
from hf_discourse.training.objective import head_losses
from hf_discourse.training.recipe import read_recipe
from hf_discourse.training.run import build_trainer, train
from hf_discourse.training.trainer import DiscourseTrainer

from support import (
    BECAUSE,
    NO_PACKAGE,
    ROOT,
    pipe_row,
    python,
    run,
    sample_texts,
    tiny_recipe,
    train_tiny,
    two_processes,
    write_pair,
)

STEPWISE = {"eval_strategy": "steps", "eval_steps": 4, "save_strategy": "steps", "logging_steps": 2}


def weights(folder):
    return load_file(folder / "model.safetensors") | load_file(
        folder / "discourse_heads.safetensors"
    )


def test_every_head_learns(parser, encoder, tmp_path):
    gold = load_corpus("sample")["train"]
    untrained = Parser.from_pretrained(train_tiny(encoder, tmp_path / "run", max_steps=1))
    before, after = (headline(score_parser(each, gold)) for each in (untrained, parser))
    assert len(after) == 5
    for name in after:
        assert before[name] < 0.5 < 0.7 < after[name], name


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


@pytest.mark.parametrize("lora", [None, {"rank": 4}])
def test_an_interrupted_run_resumes_to_the_same_result(encoder, tmp_path, monkeypatch, lora):
    options = {
        **STEPWISE,
        "max_steps": 36,
        "eval_steps": 12,
        "save_steps": 5,
        "lora": lora,
        "piece_dropout": 0.1,
    }
    whole = train_tiny(encoder, tmp_path / "whole", **options)
    steps, original = [], DiscourseTrainer.training_step

    def step(trainer, *arguments, **named):
        steps.append(trainer.state.global_step)
        if len(steps) == 28:
            raise KeyboardInterrupt
        return original(trainer, *arguments, **named)

    monkeypatch.setattr(DiscourseTrainer, "training_step", step)
    with pytest.raises(KeyboardInterrupt):
        train_tiny(encoder, tmp_path / "cut", **options)
    (tmp_path / "cut" / "checkpoint-30").mkdir()  # as a kill during a save leaves it
    resumed = train_tiny(encoder, tmp_path / "cut", **options)
    assert steps[28] == 25
    for name in ("checkpoint-36/learned.safetensors", "model.safetensors"):
        assert (whole / name).read_bytes() == (resumed / name).read_bytes()
    (resumed / "config.json").unlink()  # as a kill after the last step leaves it
    train_tiny(encoder, tmp_path / "cut", **options)
    assert steps[-1] == 35 and (resumed / "config.json").exists()
    assert not [p for p in resumed.rglob("*") if p.suffix in (".pt", ".pth", ".bin", ".pkl")]


def test_losses_and_corpora_are_logged_apart_and_the_best_step_is_kept(
    encoder, tmp_path, monkeypatch
):
    scores = iter([0.2, 0.9, 0.1])
    monkeypatch.setattr("hf_discourse.training.trainer.headline", lambda _: {"type": next(scores)})
    folder = train_tiny(encoder, tmp_path / "run", **STEPWISE, max_steps=10)
    record = json.loads((folder / "metrics.json").read_text())["training"]
    logged = {key for entry in record["log"] for key in entry}
    assert {"loss_connective", "loss_argument", "loss_implicit_sense", "eval_sample_type"} < logged
    best = load_file(folder / "checkpoint-8" / "learned.safetensors")
    assert record["kept_step"] == 8
    assert weights(folder)["site.weight"].equal(best["model.heads.site.weight"])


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
    tags = merged(**inputs).tags
    assert tags.equal(compact(**inputs).tags)
    torch.testing.assert_close(tags, trained(**inputs).tags, atol=0.02, rtol=0)
    stock = merged.stock(inputs["input_ids"], inputs["attention_mask"]).logits
    torch.testing.assert_close(tags, stock, atol=1e-4, rtol=0)


def test_the_refitted_implicit_head_learns_even_on_an_untrained_encoder(encoder, tmp_path):
    def accuracy(name, **options):
        folder = train_tiny(encoder, tmp_path / name, max_steps=1, lora={"rank": 2}, **options)
        report = score_parser(Parser.from_pretrained(folder), load_corpus("sample")["train"])
        return report["implicit_sense_level2"]["accuracy"]

    assert accuracy("plain") < 0.6 < 0.8 < accuracy("refitted", refit_penalty=0.01)


def test_two_processes_train_one_model(encoder, tmp_path):
    (tmp_path / "probe.py").write_text(
        "import runpy, sys, torch\n"
        "from safetensors.torch import save_file\n"
        "from hf_discourse.training.trainer import DiscourseTrainer as T\n"
        "train = T.train\n"
        "def probed(self, **options):\n"
        "    train(self, **options)\n"
        "    assert torch.distributed.get_world_size() == 2\n"
        "    assert torch.distributed.get_backend() == 'gloo'\n"
        "    save_file(self.objective.learned_state(), f'{self.args.process_index}.safetensors')\n"
        "T.train = probed\n"
        f"runpy.run_path({str(ROOT / 'recipes' / 'multitask.py')!r}, run_name='__main__')\n"
    )
    recipe = tiny_recipe(encoder, tmp_path / "run", **STEPWISE, gradient_checkpointing=True)
    result = run(*two_processes(), "probe.py", recipe, cwd=tmp_path)
    assert result.code == 0, result.err
    first, second = (load_file(tmp_path / f"{rank}.safetensors") for rank in (0, 1))
    assert all(first[name].equal(second[name]) for name in first)
    assert first["model.heads.crf.transitions"][0, 0] != 0
    assert json.loads((tmp_path / "run" / "metrics.json").read_text())["training"]["processes"] == 2


def test_a_missing_layer_is_left_out_of_the_loss(checkpoint):
    model = load_model(checkpoint)
    document = replace(load_corpus("sample")["train"][0], layers=frozenset({"connectives"}))
    example = prepare(document, model.cutter(document.text))
    batch = collate(model, [(example, overlapping_windows(example.pieces, 62)[0])])
    targets = batch.pop("targets")
    losses = head_losses(model.heads, model(**batch), targets)
    assert {name for name, loss in losses.items() if loss > 0} == {"connective"}


def test_a_head_without_labels_is_left_out_of_the_checkpoint(encoder, tmp_path):
    record = {"text": BECAUSE, "relations": [{"type": None, "connective": [[25, 32]]}]}
    (tmp_path / "a.jsonl").write_text(json.dumps(record | {"layers": ["connectives"]}))
    folder = train_tiny(encoder, tmp_path / "run", corpora=[str(tmp_path / "a.jsonl")])
    assert load_model(folder).settings.heads == ["connective"]


def test_a_weight_is_a_number_of_passes(checkpoint):
    model = load_model(checkpoint)
    document = load_corpus("sample")["train"][0]
    light, heavy = (prepare(document, model.cutter(document.text)) for _ in range(2))
    mixture = Mixture([([light], 1), ([heavy], 3)], 62, 2, seed=0)
    assert sum(example is heavy for example, _ in mixture) / len(mixture) == pytest.approx(
        0.75, abs=0.05
    )


def test_overrides_reach_both_kinds_of_key():
    words = ["--seed", "7", "--lora.rank=8", "--bf16", "false", "--output-dir", "007"]
    recipe = read_recipe(ROOT / "recipes" / "open.yaml", words)
    assert (recipe.lora.rank, recipe.lora.alpha) == (8, 64)
    assert [recipe.training[key] for key in ("seed", "bf16", "output_dir")] == [7, False, "007"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"learning_rat": 1}, r"yaml:\d+: unknown recipe key 'learning_rat'; did you mean"),
        ({"heads": {"conective": 1}}, "heads.conective"),
        ({"max_steps": "many"}, "max_steps"),
        ({"corpora": ["gdbt"]}, "did you mean gdtb"),
        ({"window": 9999}, "window is 9999"),
        ({"metric_for_best_model": "eval_typo", **STEPWISE}, "metric_for_best_model"),
    ],
)
def test_a_bad_recipe_is_refused_before_training(encoder, tmp_path, change, cause):
    with pytest.raises(DiscourseError, match=cause):
        train_tiny(encoder, tmp_path / "run", **change)
    assert not list(tmp_path.glob("run/*"))


def test_another_runs_folder_is_refused(encoder, tmp_path):
    row = pipe_row("Explicit", "25..32", "0..24", "33..54", "Contingency.Cause")
    corpus = {"corpora": [str(write_pair(tmp_path / "mine", BECAUSE, row))]}
    folder = train_tiny(encoder, tmp_path / "run", **corpus)
    assert train_tiny(encoder, folder, **corpus, logging_steps=3) == folder
    with pytest.raises(DiscourseError, match="another run, whose seed differs"):
        train_tiny(encoder, folder, **corpus, seed=2)
    write_pair(tmp_path / "mine", BECAUSE, row.replace("Cause", "Purpose"))
    with pytest.raises(DiscourseError, match="other contents"):
        train_tiny(encoder, folder, **corpus)
    with pytest.raises(DiscourseError, match="not from this run"):
        train_tiny(encoder, tmp_path / "mine")


def test_test_talks_are_never_trained_on(encoder, tmp_path):
    row = pipe_row("Explicit", "25..32", "0..24", "33..54", "Contingency.Cause")
    folder = write_pair(tmp_path / "mine", BECAUSE, row, "talk_2009_de.txt")
    with pytest.raises(DiscourseError, match="test talk"):
        train_tiny(encoder, tmp_path / "run", corpora=[str(folder)])


def test_the_licensed_recipe_runs_on_refilled_files(corpora, encoder, tmp_path):
    masked = corpora / "disrpt-masked" / "data"
    words = ["--encoder", str(encoder), "--frozen_layers", "1", "--max_steps", "3"]
    words += ["--output_dir", str(tmp_path / "run")]
    with pytest.raises(DiscourseError, match="masked"):
        train(read_recipe(ROOT / "recipes" / "licensed.yaml", [*words, "--data_dir", str(masked)]))
    for path in shutil.copytree(masked, tmp_path / "data", copy_function=shutil.copyfile).glob(
        "*/*"
    ):
        text = regex.sub(r"(?m)(?<=^\d+\t)_+", lambda m: "a" * len(m[0]), path.read_text())
        for split in ("dev", "train"):
            path.with_name(path.name.replace("dev", split)).write_text(text)
    recipe = read_recipe(
        ROOT / "recipes" / "licensed.yaml", [*words, "--data_dir", str(tmp_path / "data")]
    )
    folder = train(recipe)
    assert list(json.loads((folder / "metrics.json").read_text())["scores"]["dev"]) == [
        "pdtb",
        "tdb",
        "cdtb",
    ]
    assert "license: other" in (folder / "README.md").read_text()
