"""Publish the whole release: scripts/run python scripts/release.py NAMESPACE"""

from typing import Annotated

import typer

from hf_discourse.cli import options
from hf_discourse.corpora.catalogue import OPEN_CORPORA
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.errors import reported
from hf_discourse.publishing.datasets import push_datasets
from hf_discourse.publishing.destination import Destination
from hf_discourse.publishing.models import push_model


def release(
    namespace: Annotated[str, typer.Argument(help="A Hub user or organisation.")],
    model: options.FullModel = None,
    corpus: Annotated[list[str] | None, typer.Option(show_default="every open corpus")] = None,
    data_dir: options.DataDir = None,
    private: options.Private = False,
    dry_run: options.DryRun = False,
) -> None:
    """Publish NAMESPACE/hf-discourse-corpora, then the model as NAMESPACE/hf-discourse.

    The cards state each corpus's terms: TED's transcripts, for one, are CC BY-NC-ND.
    """
    with reported():
        datasets = Destination(f"{namespace}/hf-discourse-corpora", "dataset", private)
        if not dry_run:
            datasets.check_token()
        corpora = [load_corpus(name, data_dir, download=True) for name in corpus or OPEN_CORPORA]
        print(push_datasets(datasets, corpora, dry_run))
        print(push_model(Destination(f"{namespace}/hf-discourse", private=private), model, dry_run))


if __name__ == "__main__":
    typer.run(release)
