"""Choosing a back end for a model and a device, and loading the model onto it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from hf_discourse.errors import DiscourseError, remark
from hf_discourse.extras import can_train, need_train
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import GRAPHS_FILE, ONNX_INFO, model_label

if TYPE_CHECKING:
    from hf_discourse.runtime.graphs_file import Graphs
    from hf_discourse.runtime.runnable import Runnable
    from hf_discourse.storage.model_settings import Settings

Backend = Literal["auto", "onnx", "torch", "torch-float32"]


@dataclass(frozen=True)
class Placement:
    """A model's folder, with nothing left to choose."""

    folder: Path
    backend: Backend
    device: str
    graphs: Path | None = field(default=None, compare=False)
    """Where `onnx` finds the converted model."""
    threads: int | None = None

    @property
    def settings(self) -> "Settings":
        from hf_discourse.storage.model_settings import read_settings

        return read_settings(self.folder, str(self.folder))

    @property
    def model_key(self) -> str:
        from hf_discourse.runtime.onnx_cache import model_key

        if self.graphs:
            return read_json(self.graphs / ONNX_INFO)["model"]
        return model_key(self.folder, self.settings)

    def load(self) -> "Runnable":
        model = self._loaded()
        model.label = model_label(self.folder)
        return model

    def _loaded(self) -> "Runnable":
        # Neither back end waits for the other's imports.
        if self.graphs:
            from hf_discourse.runtime.onnx_model import OnnxModel

            return OnnxModel(self.graphs, self.settings, self.threads)
        from hf_discourse.modeling.checkpoint import load_for_parsing
        from hf_discourse.runtime.hardware import use_cores

        if self.threads:
            use_cores(self.threads)
        return load_for_parsing(self.folder, self.device, self.backend == "torch-float32")


def exact_backend() -> Backend:
    """For measuring: float32 where torch is installed, and int8 where it is not."""
    return "torch-float32" if can_train() else "onnx"


def place(
    name: str | Path | None,
    revision: str | None,
    backend: Backend,
    device: str | None,
    quiet: bool = False,
    threads: int | None = None,
) -> Placement:
    """Converts the model if need be, since `auto` can only then tell what will run it."""
    from hf_discourse.runtime.hardware import choose_device
    from hf_discourse.runtime.onnx_cache import CannotConvertError, converted
    from hf_discourse.storage.fetching import fetch_model

    if backend not in get_args(Backend):
        raise DiscourseError(
            f"unknown backend {backend!r}; expected one of {', '.join(get_args(Backend))}"
        )
    if backend.startswith("torch"):
        need_train(f"the backend {backend}")
    folder, settings = fetch_model(name, revision)
    folder = folder.resolve()
    device = choose_device(device or ("cpu" if backend == "onnx" else None), backend == "auto")
    if backend == "onnx" and device != "cpu":
        raise DiscourseError(f"the onnx backend runs on the CPU; choose torch for {device}")
    if backend in ("auto", "onnx") and device == "cpu":
        try:
            graphs = converted(folder, settings, lambda: graphs_of(folder), quiet)
            return Placement(folder, "onnx", device, graphs, threads)
        except CannotConvertError as error:
            if backend == "onnx" or not can_train():
                raise
            remark(f"{error.reason}, so the model runs in torch, which is slower")
    return Placement(folder, "torch" if backend == "auto" else backend, device, None, threads)


def graphs_of(folder: Path) -> "Graphs":
    """Those that the model was saved with, or else new ones."""
    from hf_discourse.runtime.graphs_file import read_graphs

    if (folder / GRAPHS_FILE).is_file():
        return read_graphs(folder / GRAPHS_FILE)
    need_train(f"{folder} has no {GRAPHS_FILE}, as it is from an earlier release; its first run")
    from hf_discourse.modeling.checkpoint import load_model
    from hf_discourse.modeling.tracing import trace

    return trace(load_model(folder))
