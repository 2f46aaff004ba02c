"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from hf_discourse.parsing import backends
from hf_discourse.storage.model_files import DEFAULT_MODEL

_MODELS = "bundled-small, the larger bundled, bundled-open, a folder or a Hub id."

Corpus = Annotated[str, Option(help="A corpus's name, a path, or HUB_DATASET_ID:NAME.")]
Split = Annotated[str, Option(help="train, dev or test.")]
Model = Annotated[
    str | None,
    Option(help=_MODELS, show_default=DEFAULT_MODEL),
]
FullModel = Annotated[str | None, Option(help=_MODELS, show_default="bundled")]
Revision = Annotated[str | None, Option(help="A branch, tag or commit of a model on the Hub.")]
Convention = Annotated[
    str | None,
    Option(help="Whose habits of annotation to follow, such as gdtb.", show_default="bank"),
]
Device = Annotated[str | None, Option(help="A torch device.", show_default="a GPU when present")]
Backend = Annotated[
    backends.Backend, Option(help="What runs the model; auto is int8 onnx on a CPU, else torch.")
]
Threads = Annotated[
    int | None, Option(min=1, help="How many threads run the model.", show_default="every core")
]
ExactBackend = Annotated[
    backends.Backend | None,
    Option(help="What runs the model.", show_default="torch-float32, or onnx without torch"),
]
DataDir = Annotated[
    Path | None,
    Option(help="The folder of corpora.", show_default="HF_DISCOURSE_DATA, or else the cache"),
]
Encoding = Annotated[str, Option(help="The input's encoding, such as cp1254, gb18030 or utf-16.")]
CorpusEncoding = Annotated[
    str | None, Option(help="The corpus files' encoding.", show_default="utf-8; latin-1 for PDTB")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress.")]
Private = Annotated[bool, Option("--private", help="Publish to a private repository.")]
DryRun = Annotated[bool, Option("--dry-run", help="List what would be sent, and send nothing.")]
