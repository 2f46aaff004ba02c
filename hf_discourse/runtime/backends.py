"""Choosing a back end for a model and a device, and loading the model onto it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from hf_discourse.errors import DiscourseError

if TYPE_CHECKING:
    from hf_discourse.modeling.model import HeadedEncoder

Backend = Literal["auto", "onnx", "torch", "torch-float32"]


@dataclass(frozen=True)
class Placement:
    """A model's folder, with nothing left to choose."""

    folder: Path
    backend: Backend
    device: str

    def load(self, quiet: bool = False) -> "HeadedEncoder":
        # Neither back end waits for the other's imports.
        if self.backend == "onnx":
            from hf_discourse.runtime.onnx_model import load_onnx

            return load_onnx(self.folder, quiet)
        from hf_discourse.runtime.torch_model import load_torch

        return load_torch(self.folder, self.device, self.backend == "torch-float32")


def place(
    name: str | Path | None, revision: str | None, backend: Backend, device: str | None
) -> Placement:
    from hf_discourse.storage.fetching import fetch_model

    if backend not in get_args(Backend):
        raise DiscourseError(
            f"unknown backend {backend!r}; expected one of {', '.join(get_args(Backend))}"
        )
    # A missing model is refused before the wait for torch.
    folder = fetch_model(name, revision)[0].resolve()
    from hf_discourse.runtime.hardware import choose_device

    device = choose_device(device or ("cpu" if backend == "onnx" else None))
    if backend == "auto":
        backend = "torch"  # int8 is faster on a CPU, but moves dev scores by more than we allow
    if backend == "onnx" and device != "cpu":
        raise DiscourseError(f"the onnx backend runs on the CPU; choose torch for {device}")
    return Placement(folder, backend, device)
