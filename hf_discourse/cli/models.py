"""`export` and `push`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from hf_discourse.cli import options
from hf_discourse.extras import need_train


def export(
    folder: Annotated[Path, Argument(help="A new or empty folder.")],
    model: options.FullModel = None,
    revision: options.Revision = None,
    onnx: Annotated[bool, Option("--onnx", help="Add the encoder with int8 weights.")] = False,
    tags: Annotated[
        Literal["connectives", "senses"],
        Option(help="What the stock pipeline calls a connective: CONN, or its level-1 sense."),
    ] = "connectives",
) -> None:
    """Write a model as a full checkpoint, which the stock pipeline loads.

    \b
    Example:
      hf-discourse export model --tags senses
    """
    need_train("export")
    from hf_discourse.publishing.models import export_model

    export_model(folder, model, revision, onnx, tags == "senses")
    print(f"Wrote {folder}")


def push(
    repo_id: Annotated[str, Argument(help="The model's repository, as USER/NAME.")],
    model: options.FullModel = None,
    private: options.Private = False,
    dry_run: options.DryRun = False,
) -> None:
    """Publish a model to the Hub as a full checkpoint, in one commit.

    \b
    Example:
      hf-discourse push USER/MODEL --model runs/mine --dry-run
    """
    need_train("push")
    from hf_discourse.publishing.destination import Destination

    destination = Destination(repo_id, private=private)
    if not dry_run:
        destination.check_token()
    from hf_discourse.publishing.models import push_model

    print(push_model(destination, model, dry_run))
