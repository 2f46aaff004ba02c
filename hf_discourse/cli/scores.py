"""`evaluate` and `score`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hf_discourse.cli import options
from hf_discourse.errors import DiscourseError
from hf_discourse.parsing.backends import exact_backend
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.parsing.options import ParseOptions


def evaluate(
    corpus: options.Corpus,
    split: options.Split = "test",
    convention: Annotated[
        str | None, Option(help="The convention to parse by.", show_default="the corpus's own")
    ] = None,
    model: options.Model = None,
    revision: options.Revision = None,
    backend: options.ExactBackend = None,
    device: options.Device = None,
    threads: options.Threads = None,
    data_dir: options.DataDir = None,
    encoding: options.CorpusEncoding = None,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Score a model on a corpus: from raw text, and given the gold arguments.

    \b
    Example:
      hf-discourse evaluate --corpus gdtb --split dev
    """
    from hf_discourse.core.progress import progress_bar
    from hf_discourse.corpora.loading import load_corpus
    from hf_discourse.evaluation.printing import print_report

    loaded = load_corpus(corpus, data_dir, encoding=encoding)
    documents = loaded[split]
    backend = backend or exact_backend()
    choice = ModelChoice(model, revision, backend, device, quiet, ParseOptions(convention), threads)
    engine = choice.load()
    with progress_bar("Scoring", "char", sum(len(d.text) for d in documents), quiet) as bar:
        report = engine.score(documents, bar.update)
    by_model = loaded.origin.model_labelled
    if as_json:
        scored = {"corpus": corpus, "split": split, "model_labelled": by_model}
        scored["backend"] = choice.placement.backend
        print(json.dumps(scored | report, indent=1))
    else:
        if by_model:
            print("These scores are against a model's labels, and not against human gold.\n")
        if choice.placement.backend == "onnx":
            print("The model ran in int8, which can move a figure by about a point.\n")
        print_report(report)


def score(
    gold: Annotated[
        Path, Argument(help="A DISRPT .conllu, .tok or .rels file, or CoNLL's relations.json.")
    ],
    predicted: Annotated[
        Path, Argument(help="The same file with predictions, or a CoNLL system's output.")
    ],
    partial: Annotated[
        bool, Option("--partial", help="CoNLL: let arguments match by 70% of their tokens.")
    ] = False,
    sense_only: Annotated[
        bool, Option("--sense-only", help="CoNLL: give each row the gold type of its ID.")
    ] = False,
    encoding: options.Encoding = "utf-8",
    as_json: options.Json = False,
) -> None:
    """Score DISRPT or CoNLL predictions as the shared task does.

    \b
    Example:
      hf-discourse score tur.pdtb.tedm_test.tok predicted.tok
    """
    from hf_discourse.evaluation import conll_scorer

    if conll_scorer.is_conll(gold):
        scores = conll_scorer.score_system(gold, predicted, encoding, partial, sense_only)
        if as_json:
            print(json.dumps(scores))
        else:
            conll_scorer.print_scores(scores)
        return
    if partial or sense_only:
        raise DiscourseError("--partial and --sense-only are for CoNLL's .json files")
    from hf_discourse.evaluation.disrpt_scorer import score_files

    report = score_files(gold, predicted, encoding)
    if as_json:
        print(json.dumps(report))
        return
    for name, value in report.items():
        print(f"{name:<17}{value:.4f}" if isinstance(value, float) else f"{name:<17}{value}")
