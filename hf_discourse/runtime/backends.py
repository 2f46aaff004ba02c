"""Choosing a back end for a model and a device, and loading the model onto it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from hf_discourse.errors import DiscourseError, remark

if TYPE_CHECKING:
    from hf_discourse.modeling.runnable import Runnable

Backend = Literal["auto", "onnx", "torch", "torch-float32"]


@dataclass(frozen=True)
class Placement:
    """A model's folder, with nothing left to choose."""

    folder: Path
    backend: Backend
    device: str
    graphs: Path | None = field(default=None, compare=False)
    """Where `onnx` finds the converted model."""

    def load(self) -> "Runnable":
        # Neither back end waits for the other's imports.
        if self.graphs:
            from hf_discourse.runtime.onnx_model import OnnxModel
            from hf_discourse.storage.model_settings import read_settings

            return OnnxModel(self.graphs, read_settings(self.folder, str(self.folder)))
        from hf_discourse.runtime.torch_model import load_torch

        return load_torch(self.folder, self.device, self.backend == "torch-float32")


def place(
    name: str | Path | None,
    revision: str | None,
    backend: Backend,
    device: str | None,
    quiet: bool = False,
) -> Placement:
    """Converts the model if need be, since `auto` can only then tell what will run it."""
    from hf_discourse.runtime.hardware import choose_device
    from hf_discourse.runtime.onnx_cache import CannotConvertError, converted
    from hf_discourse.storage.fetching import fetch_model

    if backend not in get_args(Backend):
        raise DiscourseError(
            f"unknown backend {backend!r}; expected one of {', '.join(get_args(Backend))}"
        )
    folder = fetch_model(name, revision)[0].resolve()
    device = choose_device(device or ("cpu" if backend == "onnx" else None))
    if backend == "onnx" and device != "cpu":
        raise DiscourseError(f"the onnx backend runs on the CPU; choose torch for {device}")
    if backend in ("auto", "onnx") and device == "cpu":
        try:
            return Placement(folder, "onnx", device, converted(folder, quiet))
        except CannotConvertError as error:
            if backend == "onnx":
                raise
            remark(f"{error.reason}, so the model runs in torch, which is slower")
    return Placement(folder, "torch" if backend == "auto" else backend, device)
