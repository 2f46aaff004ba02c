"""`pipeline("discourse-parsing", model=...)`, which importing this module registers.

That can happen while any other module of ours is half imported, so most are imported on use.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from transformers import AutoConfig, PreTrainedConfig, pipelines
from transformers.pipelines import PIPELINE_REGISTRY, Pipeline

from hf_discourse.storage.model_files import BUNDLED_MODELS, DEFAULT_MODEL

if TYPE_CHECKING:
    from hf_discourse.core.document import Document

TASK = "discourse-parsing"
_OPTIONS = ("only", "convention", "lines", "min_score")


class _WithHeads:
    """Loads a checkpoint for `pipeline()`, so that encoder and heads are of one revision."""

    @staticmethod
    def from_pretrained(name: str, revision: str | None = None, **_: Any) -> Any:
        from hf_discourse.modeling.checkpoint import load_model
        from hf_discourse.parsing.parser import Parser

        model = load_model(name, None if Path(name).expanduser().is_dir() else revision)
        model.stock.discourse_parser = Parser(model)
        return model.stock


class DiscoursePipeline(Pipeline):
    """Gives a list of relations for a text, and one such list for each of several texts."""

    _load_tokenizer: Any = False
    _load_processor: Any = False
    _load_feature_extractor: Any = False
    _load_image_processor: Any = False
    _load_video_processor: Any = False

    def __init__(self, model: Any, **settings: Any) -> None:
        if not hasattr(model, "discourse_parser"):
            raise TypeError(f"give the {TASK} pipeline its model by name, folder or Hub id")
        self.parser = model.discourse_parser
        super().__init__(model, **settings | {"tokenizer": self.parser.engine.model.tokenizer})
        self.parser.engine.model.to(self.device)

    def __call__(self, inputs: Any, *args: Any, **options: Any) -> Any:
        """The parser batches by itself, since a long text is several windows."""
        if args:
            raise TypeError("expected one text, or one list of texts")
        if isinstance(inputs, str):
            return next(self._each([inputs], **options))
        found = self._each(inputs, **options)
        return list(found) if isinstance(inputs, list | tuple) else found

    def _each(self, texts: Any, batch_size: int | None = None, **options: Any) -> Iterator[Any]:
        chosen = self._forward_params | self._sanitize_parameters(**options)[1]
        if size := batch_size or self._batch_size:
            chosen["batch_size"] = size
        return map(self.postprocess, self.parser.pipe(texts, **chosen))

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        if unknown := options.keys() - {*_OPTIONS, "num_workers", "local_files_only"}:
            raise TypeError(f"unknown option {min(unknown)!r}; expected {', '.join(_OPTIONS)}")
        return {}, {name: options[name] for name in _OPTIONS if name in options}, {}

    def preprocess(self, input_: Any, **_: Any) -> Any:
        return input_

    def _forward(self, input_tensors: Any, **options: Any) -> Any:
        return self.parser.parse(input_tensors, **options)

    def postprocess(self, model_outputs: Any, **_: Any) -> list[dict[str, Any]]:
        document: Document = model_outputs
        quoted = ("connective_text", "arg1_text", "arg2_text")
        return [
            relation.to_dict() | {name: getattr(relation, name) for name in quoted}
            for relation in document.all_relations
        ]

    def save_pretrained(self, save_directory: Any, **_: Any) -> None:
        """An ordinary checkpoint. The inherited method would make it need remote code."""
        from hf_discourse.modeling.checkpoint import save_checkpoint

        save_checkpoint(self.parser.engine.model, Path(save_directory))


def _is_bundled(name: object) -> bool:
    return isinstance(name, str) and name in BUNDLED_MODELS and not Path(name).is_dir()


def _unless_bundled(look_up: Callable[..., Any]) -> Callable[..., Any]:
    return lambda name, *rest, **named: None if _is_bundled(name) else look_up(name, *rest, **named)


class _Config(AutoConfig):
    @classmethod
    def from_pretrained(cls, name: Any, **options: Any) -> Any:  # type: ignore[override]
        is_ours = options.get("_from_pipeline") == TASK and _is_bundled(name)
        return PreTrainedConfig() if is_ours else AutoConfig.from_pretrained(name, **options)


PIPELINE_REGISTRY.register_pipeline(
    TASK, DiscoursePipeline, _WithHeads, default={"model": (DEFAULT_MODEL, None)}, type="text"
)
# `pipeline()` looks a model's name up on the Hub before it asks the task, and has no hook there.
vars(pipelines)["AutoConfig"] = _Config
for _name in vars(pipelines).keys() & {"resolve_revision", "find_adapter_config_file"}:
    setattr(pipelines, _name, _unless_bundled(getattr(pipelines, _name)))
