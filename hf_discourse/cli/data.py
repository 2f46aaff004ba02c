"""`data download`, `data stats`, `data export` and `data push`."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from hf_discourse.cli import options
from hf_discourse.extras import need_train

app = Typer(help="Download, count, export and publish corpora.", no_args_is_help=True)

_ALL = "every open corpus of human gold"
_Names = Annotated[list[str] | None, Argument(help="Corpora, by name or path.", show_default=_ALL)]
_Corpora = Annotated[
    list[str] | None, Option(help="A corpus's name or path; repeat it for more.", show_default=_ALL)
]
_License = Annotated[
    str | None, Option(help="The licence of the corpora given by path, such as cc-by-4.0.")
]
_Language = Annotated[str | None, Option(help="Their language, such as tr.")]
_Fields = Annotated[
    list[str] | None,
    Option(help="A field of your documents' meta to publish; repeat it.", show_default="none"),
]


@app.command()
def download(
    names: Annotated[list[str] | None, Argument(help="Open corpora.", show_default=_ALL)] = None,
    data_dir: options.DataDir = None,
    mirror: Annotated[
        str | None, Option(help="The address of a mirror.", show_default="HF_DISCOURSE_MIRROR")
    ] = None,
    quiet: options.Quiet = False,
) -> None:
    """Fetch open corpora from their repositories, and check every file.

    \b
    Example:
      hf-discourse data download gdtb bank-tr
    """
    from hf_discourse.corpora.catalogue import data_folder, open_corpora
    from hf_discourse.corpora.download import download_corpus

    folder = data_folder(data_dir)
    for name in open_corpora(names):
        print(f"{name}: {download_corpus(name, folder, mirror, quiet)} files fetched into {folder}")


@app.command()
def stats(
    names: _Names = None,
    corpus: Annotated[list[str] | None, Option(help="The same, as an option.")] = None,
    data_dir: options.DataDir = None,
    encoding: options.CorpusEncoding = None,
    as_json: options.Json = False,
) -> None:
    """Count documents and relations, and list every row left out with its reason.

    \b
    Example:
      hf-discourse data stats ted-mdb-tr corrected.jsonl
    """
    from hf_discourse.corpora.loading import load_corpora
    from hf_discourse.corpora.stats import describe, print_stats

    corpora = load_corpora([*(names or ()), *(corpus or ())], data_dir, encoding)
    if as_json:
        print(json.dumps({corpus.name: describe(corpus) for corpus in corpora}, indent=1))
    else:
        print_stats(corpora, sys.stdout)


@app.command()
def export(
    folder: Annotated[Path, Argument(help="A new or empty folder.")],
    corpus: _Corpora = None,
    data_dir: options.DataDir = None,
    encoding: options.CorpusEncoding = None,
    license: _License = None,
    language: _Language = None,
    field: _Fields = None,
) -> None:
    """Write corpora as Parquet, with a dataset card.

    \b
    Example:
      hf-discourse data export parquet --corpus ted-mdb-tr
    """
    need_train("data export")
    from hf_discourse.corpora.loading import load_corpora
    from hf_discourse.publishing.datasets import export_datasets

    corpora = load_corpora(corpus, data_dir, encoding)
    export_datasets(folder, [each.declared(license, language) for each in corpora], field or ())
    print(f"Wrote {folder}")


@app.command()
def push(
    repo_id: Annotated[str, Argument(help="The dataset's repository, as USER/NAME.")],
    corpus: _Corpora = None,
    data_dir: options.DataDir = None,
    encoding: options.CorpusEncoding = None,
    license: _License = None,
    language: _Language = None,
    field: _Fields = None,
    private: options.Private = False,
    dry_run: options.DryRun = False,
) -> None:
    """Publish corpora to the Hub as Parquet, in one commit.

    \b
    Example:
      hf-discourse data push USER/DATASET --corpus corrected.jsonl --license cc-by-4.0
    """
    need_train("data push")
    from hf_discourse.corpora.loading import load_corpora
    from hf_discourse.publishing.datasets import push_datasets
    from hf_discourse.publishing.destination import Destination

    corpora = [
        each.declared(license, language) for each in load_corpora(corpus, data_dir, encoding)
    ]
    print(push_datasets(Destination(repo_id, "dataset", private), corpora, dry_run, field or ()))
