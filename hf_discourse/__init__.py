"""Shallow discourse parsing in the scheme of the Penn Discourse Treebank."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from hf_discourse.core.document import Document, Relation
from hf_discourse.errors import DiscourseError, reported
from hf_discourse.extras import need_train
from hf_discourse.privacy import switch_telemetry_off

if TYPE_CHECKING:
    from hf_discourse.corpora.loading import load_corpus
    from hf_discourse.integrations.dataset_features import with_relations as with_relations
    from hf_discourse.parsing.parser import Parser
    from hf_discourse.training.recipe import read_recipe as read_recipe
    from hf_discourse.training.run import train as train

# The rest of `_LAZY` is public too, but a `*` must not need the extra `train`.
__all__ = ["DiscourseError", "Document", "Parser", "Relation", "load_corpus", "reported"]

# Imported on first use, so that `hf-discourse --help` does not wait for the libraries.
_LAZY = {
    "Parser": "parsing.parser",
    "load_corpus": "corpora.loading",
    "read_recipe": "training.recipe",
    "train": "training.run",
    "with_relations": "integrations.dataset_features",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if _LAZY[name].startswith("training."):
        need_train("training")
    if name == "with_relations":
        need_train(name, "datasets")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)


def _notebook_frame(document: Document) -> str:
    from hf_discourse.formats.html import notebook_frame

    return notebook_frame(document)


def _offer_pipeline(_: object) -> None:
    import_module(f"{__name__}.integrations.transformers_pipeline")


Document._repr_html_ = _notebook_frame
switch_telemetry_off()
if find_spec("wrapt"):  # which comes with `transformers`, in the extra `train`
    from wrapt import register_post_import_hook

    # Now if the program has imported it, and otherwise when it does.
    register_post_import_hook(_offer_pipeline, "transformers.pipelines")
