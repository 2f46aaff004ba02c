"""Reading a model's tensors as NumPy arrays."""

from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from hf_discourse.errors import DiscourseError, first_line

Weights = dict[str, NDArray[Any]]


def read_arrays(path: Path) -> Weights:
    try:
        return load_file(path)
    except (OSError, SafetensorError) as error:
        raise DiscourseError(f"{path}: cannot be read: {first_line(error)}") from None
