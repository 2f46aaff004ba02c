"""`analyze`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from hf_discourse.cli import options
from hf_discourse.core.document import SIGNALLED_TYPES
from hf_discourse.errors import DiscourseError
from hf_discourse.extras import need_train
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.storage.files import check_new_folder, staged_folder
from hf_discourse.storage.model_files import DEFAULT_MODEL


def analyze(
    corpus: options.Corpus,
    output: Annotated[Path, Option("--output", "-o", help="A new folder for the report.")],
    split: options.Split = "test",
    lexicon: Annotated[
        list[Path] | None,
        Option(help="DiMLex XML or a UTF-8 word list, to group by. Repeat it for more."),
    ] = None,
    altlex: Annotated[bool, Option("--altlex", help="Count AltLex as connectives too.")] = False,
    counts_from: Annotated[
        str | None, Option(help="The corpus whose train split gives uses.", show_default="--corpus")
    ] = None,
    results: Annotated[
        Path | None, Option(help="A grid's results, for the curve over training fractions.")
    ] = None,
    examples: Annotated[int, Option(min=0, help="Errors shown of each kind; 0 quotes none.")] = 10,
    model: options.Model = None,
    revision: options.Revision = None,
    backend: options.Backend = "torch-float32",
    device: options.Device = None,
    threads: options.Threads = None,
    data_dir: options.DataDir = None,
    encoding: options.CorpusEncoding = None,
    quiet: options.Quiet = False,
) -> None:
    """Write an HTML report on a model's errors in a corpus, with CSV and SVG files.

    \b
    Example:
      hf-discourse analyze --corpus ted-mdb-tr --lexicon TCL.xml -o report
    """
    need_train("analyze")
    from hf_discourse.core.progress import progress_bar
    from hf_discourse.corpora.loading import load_corpus
    from hf_discourse.formats.lexicon import read_lexicon
    from hf_discourse.research.analysis import curves

    check_new_folder(output)
    paths = list(dict.fromkeys(lexicon or ()))
    lexicons = {path.name: read_lexicon(path) for path in paths}
    if len(lexicons) < len(paths):
        raise DiscourseError("two lexicons have one file name, which names a group; rename one")
    gold = load_corpus(corpus, data_dir, encoding=encoding)
    documents = gold[split]
    training = load_corpus(counts_from, data_dir, encoding=encoding) if counts_from else gold
    drawn = {"test_by_fraction": curves.by_fraction(results, gold.name)} if results else {}
    choice = ModelChoice(model, revision, backend, device, quiet, threads=threads)
    drawn["loss_by_step"], drawn["dev_by_step"] = curves.by_step(choice.placement.folder, gold.name)
    engine = choice.load()
    from hf_discourse.research.analysis.report import Report

    kinds = SIGNALLED_TYPES if altlex else ("Explicit",)
    with staged_folder(output) as folder:
        with progress_bar("Scoring", "char", sum(len(d.text) for d in documents), quiet) as bar:
            found = engine.predict(documents, bar.update)
        name = model or DEFAULT_MODEL
        name += f" at {revision}" if revision else ""
        how = (choice.placement.backend, shlex.join(["hf-discourse", *sys.argv[1:]]))
        report = Report(folder, name, gold, split, training, kinds, lexicons, drawn, examples, *how)
        report.write(engine.model, found)
    if not quiet:
        print(f"Open {output / 'index.html'}", file=sys.stderr)
