"""Fine-tuning on a user's own corpus with no recipe, and saying honestly what came of it."""

import io
import math
import random
import shutil
import sys
import time
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

import regex

from hf_discourse.core.document import Document
from hf_discourse.corpora.catalogue import CATALOGUE
from hf_discourse.corpora.conventions import normalise
from hf_discourse.corpora.corpus import Corpus
from hf_discourse.errors import DiscourseError
from hf_discourse.evaluation.figures import TITLES, headline
from hf_discourse.formats.terminal import console_on, print_table
from hf_discourse.parsing.parser import Parser
from hf_discourse.publishing.models import export_model
from hf_discourse.runtime.hardware import has_fast_bfloat16
from hf_discourse.runtime.onnx_cache import model_key
from hf_discourse.storage.fetching import fetch_model
from hf_discourse.storage.files import read_json, write_json
from hf_discourse.storage.model_files import ADAPTER, BUNDLED, BUNDLED_MODELS, COMPACT_FOLDER
from hf_discourse.storage.model_settings import Settings, read_settings
from hf_discourse.storage.weights import read_arrays
from hf_discourse.storage.workspaces import workspace_for
from hf_discourse.training import run_folder
from hf_discourse.training.continuing import EarlierRun
from hf_discourse.training.recipe import Recipe
from hf_discourse.training.recipe_corpora import refuse_test_talks
from hf_discourse.training.run import corpus_digests, train

REPORT = "finetune.json"
_RUN, _OWN_TITLE = ".run", "The documents that it was fine-tuned on"
_EPOCHS, _WINDOWS_A_STEP, _FEWEST_STEPS, _MOST_STEPS = 4, 2, 20, 2000
_RATE, _STEPS_FOR_FULL_RATE = 1e-4, 80
_HELD_OUT = 0.2
_ENOUGH_TO_TELL = 100  # held-out relations
_COST_OF_A_STEP = 2.5  # against parsing the same text


def finetune(
    corpus: Corpus, folder: Path, model: str | None = None, threads: int | None = None
) -> dict[str, Any]:
    """Train, or resume, in `folder`. Returns the held-out scores before and after.

    The run lies in a hidden folder, and only the finished model leaves it: that holds no text, id
    or path of the user's.
    """
    training, held_out = divide(corpus)
    refuse_test_talks(corpus.name, training + held_out)
    source, settings = fetch_model(BUNDLED if model is None else model)
    if source.resolve() == folder.resolve():
        raise DiscourseError(f"{folder} is the model to start from; write somewhere else")
    own = _as_trained(corpus, training)
    key = f"{model_key(source, settings)}-{corpus_digests([own])[own.name]}"
    if (folder / REPORT).is_file() and read_json(folder / REPORT).get("run") == key:
        print(f"{folder} already holds this run, finished.", file=sys.stderr)
        return read_json(folder / REPORT)
    if folder.is_file() or any(folder.glob("[!.]*")):
        raise DiscourseError(f"{folder} holds another run or other files; name a new folder")
    parser = Parser.from_pretrained(source, backend="torch-float32", threads=threads)
    parser.parse("The first call is slow, so it is not timed.")
    started = time.perf_counter()
    probe = parser.parse(" ".join(document.text for document in training[:50])[:2000])
    cutter = parser.engine.model.cutter
    seconds_a_piece = (time.perf_counter() - started) / max(len(cutter(probe.text)), 1)
    pieces = sum(len(cutter(document.text)) for document in training)
    # Half of each epoch is replayed text.
    steps = math.ceil(2 * _EPOCHS * pieces / (_WINDOWS_A_STEP * settings.window))
    steps = min(max(steps, _FEWEST_STEPS), _MOST_STEPS)
    run = folder / _RUN
    recipe = _recipe(source, settings, own.name, run, steps, threads)
    run_folder.check_folder(run, recipe)
    run_folder.check_data(run, corpus_digests([own]))
    minutes = steps * _WINDOWS_A_STEP * settings.window * seconds_a_piece * _COST_OF_A_STEP / 60
    minutes /= 2 if has_fast_bfloat16() else 1
    print(
        f"Training on {_counted(training)}, and holding out {_counted(held_out)}. {steps} steps "
        f"will take about {math.ceil(minutes)} min; if interrupted, run the same command again.",
        file=sys.stderr,
    )
    before = headline(parser.engine.score(held_out))
    del parser
    with redirect_stdout(io.StringIO()):  # where `Trainer` prints its raw figures
        train(recipe, [own])
    tuned = Parser.from_pretrained(run, backend="torch-float32", threads=threads)
    report = {
        "run": key,
        "trained_on": len(training),
        "held_out": len(held_out),
        "held_out_relations": _relations(held_out),
        "steps": steps,
        "before": before,
        "after": headline(tuned.engine.score(held_out)),
    }
    _hand_over(run, report, folder)
    return report


def _hand_over(run: Path, report: dict[str, Any], folder: Path) -> None:
    with workspace_for(folder / "model", alone=True) as workspace:
        draft = workspace / "draft"
        export_model(draft, run, strict=False)
        compact = run / COMPACT_FOLDER
        # The compact form names its encoder, and is of use only if that is on the Hub.
        if compact.is_dir() and not Path(read_settings(compact, str(compact)).base_model).exists():
            shutil.copytree(compact, draft / COMPACT_FOLDER)
        write_json(draft / REPORT, report)
        run_folder.move_in(draft, folder)
    shutil.rmtree(run)


def divide(corpus: Corpus) -> tuple[list[Document], list[Document]]:
    """The documents to train on, and those to hold out: the dev split, or else a fifth."""
    training, dev = corpus["train"], corpus.splits.get("dev", [])
    if any(document.checked for document in (*training, *dev)):
        training, dev = ([d for d in documents if d.checked] for documents in (training, dev))
        print("Only the documents that are marked as checked are used.", file=sys.stderr)
    elif {r.score is None or r.edited for d in training for r in d.relations} == {False}:
        print("These are uncorrected predictions, which teach little.", file=sys.stderr)
    training = [document for document in training if document.text.strip()]
    if not dev and len(training) > 2:
        # By text, so that a document and its copy are never on different sides.
        texts = sorted({document.text for document in training})
        held = set(random.Random(0).sample(texts, round(_HELD_OUT * len(texts))))
        dev = [document for document in training if document.text in held]
        training = [document for document in training if document.text not in held]
    if not _relations(training):
        raise DiscourseError(f"{corpus.name} has no relation to train on")
    return training, dev


def print_report(report: dict[str, Any]) -> None:
    before, after = report["before"], report["after"]
    rows = [(TITLES[k], f"{100 * before[k]:.1f}", f"{100 * after[k]:.1f}") for k in before]
    if rows:
        print_table(console_on(sys.stdout), ("Held-out documents", "Before", "After"), rows)
    print(verdict(report))


def verdict(report: dict[str, Any]) -> str:
    before, after, count = report["before"], report["after"], report["held_out_relations"]
    if count < _ENOUGH_TO_TELL or not before:
        return (
            f"With {count} held-out relations, the data is too little to tell whether the model "
            f"got better; that takes {_ENOUGH_TO_TELL}, or about {5 * _ENOUGH_TO_TELL} in all."
        )
    figure = "relations" if "relations" in before else next(iter(before))
    gain = 100 * (after[figure] - before[figure])
    if gain < 1:
        return f"The model got no better ({TITLES[figure]} {gain:+.1f}); keep the one you had."
    # Two standard errors of a share near a half.
    doubt = ", which is within chance for so few" if gain < 100 / math.sqrt(count) else ""
    return f"{TITLES[figure]} rose by {gain:.1f} on {count} held-out relations{doubt}."


def _relations(documents: Sequence[Document]) -> int:
    return sum(len(document.all_relations) for document in documents)


def _counted(documents: Sequence[Document]) -> str:
    return f"{len(documents)} document{'s' * (len(documents) != 1)}"


def _as_trained(corpus: Corpus, training: list[Document]) -> Corpus:
    """A corpus that has no credit goes by its file's name, which the model should not hold."""
    origin = corpus.origin if corpus.origin.credit else replace(corpus.origin, title=_OWN_TITLE)
    name = corpus.name if corpus.name in CATALOGUE else "own-documents"
    return Corpus(name, origin, {"train": [normalise(document) for document in training]})


def _recipe(
    source: Path, settings: Settings, corpus: str, folder: Path, steps: int, threads: int | None
) -> Recipe:
    if settings.unit != "window":
        raise DiscourseError(f"{source}: reads one {settings.unit} at a time; train it by a recipe")
    compact = next((f for f in (source, source / COMPACT_FOLDER) if (f / ADAPTER).is_file()), None)
    encoder, rank, frozen = str(source.resolve()), 16, None
    if EarlierRun(str(source)).packed:
        encoder = settings.base_model
    elif compact:  # its own factors go on learning
        factors = read_arrays(compact / ADAPTER)
        encoder, rank = settings.base_model, min(next(iter(factors.values())).shape)
        layers = (regex.search(r"(?:^|\.)([0-9]+)\.", name) for name in factors)
        frozen = min((int(layer[1]) for layer in layers if layer), default=0) or None
    # A few documents can teach little, and at the full rate they cost more than that.
    rate = _RATE if steps >= _STEPS_FOR_FULL_RATE else _RATE / 2
    training = {
        "output_dir": str(folder.resolve()),
        "max_steps": steps,
        "eval_strategy": "no",
        "save_strategy": "steps",
        "save_steps": 20,
        "save_total_limit": 1,
        "logging_strategy": "no",
        "per_device_train_batch_size": _WINDOWS_A_STEP,
        "learning_rate": rate,
        "warmup_steps": 10,
        "adam_beta2": 0.98,
    }
    return Recipe.model_validate(
        {
            "encoder": encoder,
            "init_from": next(
                (k for k, v in BUNDLED_MODELS.items() if v == source), str(source.resolve())
            ),
            "corpora": [{"name": corpus}],
            "heads": dict.fromkeys(settings.heads, 1.0),
            "tagger": settings.tagger,
            "altlex": settings.altlex,
            "lora": {"rank": rank, "alpha": 2 * rank},
            "frozen_layers": frozen,
            "window": settings.window,
            "head_width": settings.width,
            "head_learning_rate": rate,
            "encoder_dropout": False,
            "variation": 0.05,
            "replay": 1.0,
            "decoding": settings.decoding,
            "threads": threads,
            "training": training,
        }
    )
