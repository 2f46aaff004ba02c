"""`augment`, training on what it writes, and the study's driver."""

import json
import shutil
import sys

import pytest
import yaml

from hf_discourse import DiscourseError, Parser, load_corpus
from hf_discourse.augmentation import alignment
from hf_discourse.augmentation.parallel import Sentence
from hf_discourse.augmentation.settings import ALIGNER
from hf_discourse.hub.fetching import find_encoder
from hf_discourse.modeling.checkpoint import load_model
from hf_discourse.parsing.scoring import score_parser
from hf_discourse.spans import WORD
from hf_discourse.training.data import load_corpora
from hf_discourse.training.mixture import collate
from hf_discourse.training.recipe import read_recipe
from hf_discourse.training.run import build_trainer

from support import ROOT, analysis, run, sample_texts, tiny_recipe, train_tiny

LINES = [" ".join(line.split()) for line in sample_texts()[0].split("\n\n")]


def write(path, lines, end="\n"):
    path.write_bytes("".join(line + end for line in lines).encode())
    return path


@pytest.fixture
def augment(cli, checkpoint, encoder, tmp_path):
    """A text is its own translation, so every link and tag is known."""

    def call(*words, source=LINES, target=LINES, end="\n", output="out"):
        files = write(tmp_path / "a.txt", source), write(tmp_path / "b.txt", target, end)
        models = ("--source-model", checkpoint, "--target-model", checkpoint, "--aligner", encoder)
        folder = tmp_path / output
        return cli("augment", *files, "-o", folder, "--candidates", "sample", *models, *words)

    return call


def description(folder):
    return json.loads((folder / "corpus.json").read_text(encoding="utf-8"))


def test_a_recipe_trains_on_the_corpus_and_its_card_says_what_it_is(
    augment, parser, encoder, tmp_path
):
    result = augment("--license", "CC-BY-4.0", "--credit", "A news agency")
    assert result.code == 0 and "connective, on both sides" in result.err
    documents = load_corpus(tmp_path / "out")["train"]
    same = [analysis(d) == analysis(parser.parse(d.text)) != [] for d in documents]
    assert len(documents) == len(LINES) and sum(same) > 0.8 * len(LINES)
    model = train_tiny(encoder, tmp_path / "run", corpora=[str(tmp_path / "out")])
    card = (model / "README.md").read_text(encoding="utf-8")
    assert "Model-labelled" in card and "A news agency" in card and "license: cc-by-4.0" in card
    assert not list(tmp_path.glob(".*"))


def test_counts_account_for_every_line(augment, tmp_path):
    target = [LINES[0], "", "word " * 300, *LINES[3:]]
    result = augment("--method", "agreement", target=target)
    assert "empty line: line 2" in result.err and "over-long sentence: line 3" in result.err
    made = description(tmp_path / "out")
    assert sum(made["counts"]["agreement"].values()) == len(LINES) - 2
    (document, *_) = corpus = load_corpus(tmp_path / "out")["train"]
    assert document.layers == {"connectives"}
    assert sum(len(d.text.split("\n\n")) for d in corpus) == made["kept"]["sentences"] > 0


def test_documents_break_at_their_ids_and_at_skipped_lines(augment, tmp_path):
    ids = write(tmp_path / "ids.txt", "aabbb")
    augment("--document-ids", ids, source=LINES[:5], target=[*LINES[:3], "", LINES[4]])
    assert [d.id for d in load_corpus(tmp_path / "out")["train"]] == ["a:1", "b:3", "b:5"]


def test_a_file_as_it_is_really_saved(augment, tmp_path):
    augment()
    augment(target=["\ufeff" + LINES[0], *LINES[1:], "", ""], end=" \r\n", output="again")
    first, second = ((tmp_path / name / "train.jsonl").read_bytes() for name in ("out", "again"))
    assert first == second


def test_given_alignments(augment, tmp_path):
    rows = [" ".join(f"{i}-{i}" for i in range(len(line.split()))) for line in LINES]
    links = write(tmp_path / "links.txt", [*rows[:-1], ""])
    assert augment("--method", "agreement", "--alignments", links, "--aligner", "none").code == 0
    assert (
        description(tmp_path / "out")["counts"]["agreement"]["dropped: three links or fewer"] == 1
    )
    for bad, reason in (("0-0 1-999", "counted from 0"), ("0:0", "expected i-j")):
        write(links, [rows[0], bad, *rows[2:]])
        augment("--alignments", links, output="new").refused("links.txt:2", reason)


def test_refusals_write_nothing(augment, tmp_path):
    augment(target=LINES[:-1]).refused(f"has {len(LINES) - 1} lines", f"has {len(LINES)}")
    augment(target=[*LINES, "More."]).refused("same sentence")
    augment(source=[], target=[]).refused("is empty")
    augment("--encoding", "ascii", target=[LINES[0], "ç", *LINES[2:]]).refused("--encoding")
    augment("--method", "projection", "--work-dir", tmp_path / "w").refused("no sentence was kept")
    assert {path.name for path in tmp_path.iterdir()} == {"a.txt", "b.txt", "w"}


def test_an_interrupted_job_resumes(augment, tmp_path, monkeypatch):
    ids = ("--document-ids", write(tmp_path / "ids.txt", map(str, range(len(LINES)))))
    augment(*ids, output="whole")
    align, calls = alignment.Aligner.__call__, []

    def failing_once(*arguments):
        calls.append(1)
        if len(calls) == 4:
            raise DiscourseError("interrupted")
        return align(*arguments)

    monkeypatch.setattr(alignment.Aligner, "__call__", failing_once)
    augment(*ids).refused("interrupted")
    assert not (tmp_path / "out").exists()
    assert augment(*ids).code == 0 and len(calls) == len(LINES) + 1
    first, second = ((tmp_path / name / "train.jsonl").read_bytes() for name in ("out", "whole"))
    assert first == second


@pytest.mark.real
def test_links_are_those_of_simalign():
    from simalign import SentenceAligner

    texts = "Sir Nils Olav III was knighted in Norway.", "Sir Nils Olav III Norveç'te şövalye oldu."
    source, target = (Sentence(t, [m.span() for m in WORD.finditer(t)]) for t in texts)
    folder = find_encoder(ALIGNER)
    links, score = alignment.Aligner(folder, "cpu")(source, target)
    theirs = SentenceAligner(str(folder), matching_methods="i")
    assert links == theirs.get_word_aligns(source.spelt(), target.spelt())["itermax"]
    assert (7, 4) in links and 0.8 < score < 1


def test_uncertain_words_reach_the_targets_and_survive_export(cli, encoder, tmp_path):
    text = "We left because it rained, so they left."
    relation = {"type": "Explicit", "connective": [[27, 29]]}
    record = {"id": "a", "text": text, "relations": [relation], "uncertain": [[8, 15], [27, 29]]}
    file = write(tmp_path / "mine.jsonl", [json.dumps(record)])
    recipe = read_recipe(tiny_recipe(encoder, tmp_path / "run", corpora=[str(file)]))
    trainer = build_trainer(recipe, load_corpora(recipe))
    model = trainer.objective.model
    batch = collate(model, [trainer.mixture[0]])
    doubted = batch["targets"]["uncertain"]
    assert model.tokenizer.decode(batch["input_ids"][doubted]).strip() == "because"
    assert (batch["targets"]["sites"][doubted] == -1).all()
    assert cli("data", "export", tmp_path / "data", "--corpus", file).code == 0
    assert load_corpus(f"{tmp_path / 'data'}:mine")["train"][0].uncertain == ((8, 15), (27, 29))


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
        report = score_parser(Parser.from_pretrained(folder), load_corpus(late[0])["train"])
        assert report["explicit_sense"]["accuracy"] == accuracy
    foreign = corpus("foreign", ("Explicit", "Temporal.Synchronous"))
    with pytest.raises(DiscourseError, match="has no label for Temporal"):
        train_tiny(encoder, tmp_path / "third", corpora=foreign, **options)


STUDY = (sys.executable, ROOT / "scripts" / "synthetic_study.py")
GRIDS = ROOT / "recipes" / "studies" / "synthetic"


@pytest.mark.parametrize("name", ["open", "licensed"])
def test_a_committed_grid_and_its_recipes_are_valid(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    from synthetic_study import Grid

    values = yaml.safe_load((GRIDS / f"{name}.yaml").read_text(encoding="utf-8"))
    grid = Grid.model_validate(values)
    assert read_recipe(GRIDS / grid.source_recipe, []).corpora
    for language in grid.languages.values():
        words = [*language.options, "--corpora", language.gold]
        assert read_recipe(GRIDS / language.recipe, words).training["max_steps"] % 2 == 0
    with pytest.raises(ValueError, match="a row needs one of"):
        Grid.model_validate(values | {"synthetic": {}})


def test_a_grid_runs_on_stand_in_data_and_skips_finished_runs(encoder, checkpoint, tmp_path):
    grid = yaml.safe_load((GRIDS / "open.yaml").read_text(encoding="utf-8"))
    text = str(write(tmp_path / "text.txt", LINES))
    recipe = str(tiny_recipe(encoder, tmp_path / "tiny", max_steps=2, lora={"rank": 2, "alpha": 4}))
    # An English model trained for two steps would find no relation to transfer.
    shutil.copytree(checkpoint, tmp_path / grid["runs"] / "english")
    rows = [
        {"seeds": {"dev": [1, 2]}},
        {"synthetic": "transfer", "seeds": {"dev": [1]}},
        {"synthetic": "transfer", "gold": "last", "seeds": {"dev": [1]}},
    ]
    stand_in = {"gold": "sample", "source": text, "target": text, "recipe": recipe, "rows": rows}
    grid |= {"source_recipe": recipe, "aligner": str(encoder), "languages": {"xx": stand_in}}
    (tmp_path / "grid.yaml").write_text(yaml.safe_dump(grid))
    words = (*STUDY, "grid.yaml")
    first = run(*words, cwd=tmp_path)
    assert f"| gold + transfer | {len(LINES)} |" in first.out, first.err
    assert f"| transfer, then gold | {len(LINES)} |" in first.out
    assert len(list((tmp_path / grid["results"]).rglob("*.json"))) == 4
    again = run(*words, cwd=tmp_path)
    assert first.out.endswith(again.out) and "train_runtime" not in again.out
