"""Shallow discourse parsing for English, Turkish and Chinese."""

from importlib import import_module
from typing import TYPE_CHECKING

from wrapt import register_post_import_hook

from hf_discourse.core.document import Document, Relation
from hf_discourse.errors import DiscourseError

if TYPE_CHECKING:
    from hf_discourse.corpora.loading import load_corpus
    from hf_discourse.parsing.parser import Parser

__all__ = ["DiscourseError", "Document", "Parser", "Relation", "load_corpus"]

# Imported on first use, so that `hf-discourse --help` does not wait for torch.
_LAZY = {"Parser": "parsing.parser", "load_corpus": "corpora.loading"}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)


def _notebook_frame(document: Document) -> str:
    from hf_discourse.formats.html import notebook_frame

    return notebook_frame(document)


def _offer_pipeline(_: object) -> None:
    import_module(f"{__name__}.integrations.transformers_pipeline")


Document._repr_html_ = _notebook_frame
# Now if the program has imported it, and otherwise when it does.
register_post_import_hook(_offer_pipeline, "transformers.pipelines")
