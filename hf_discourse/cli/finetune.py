"""`finetune`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hf_discourse.cli import options
from hf_discourse.extras import need_train


def finetune(
    corpus: Annotated[str, Argument(help="Corrected JSON Lines, or any other corpus.")],
    output: Annotated[Path, Option("--output", "-o", help="A folder for the new model.")],
    model: options.FullModel = None,
    data_dir: options.DataDir = None,
    encoding: options.CorpusEncoding = None,
    threads: options.Threads = None,
) -> None:
    """Teach a model your corrections, and score it on some of them before and after.

    \b
    Example:
      hf-discourse finetune corrected.jsonl -o my-model
    """
    need_train("finetune")
    from hf_discourse.corpora.loading import load_corpus

    loaded = load_corpus(corpus, data_dir, encoding=encoding)
    from hf_discourse.training import finetuning

    finetuning.print_report(finetuning.finetune(loaded, output, model, threads))
    print(f"The new model is in {output}; parse with it by --model")
