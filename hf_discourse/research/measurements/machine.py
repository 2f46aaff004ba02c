"""The hardware and versions that a benchmark ran on."""

import platform
from importlib.metadata import version
from typing import Any

import torch

from hf_discourse.runtime.hardware import has_fast_bfloat16, has_vnni, safe_weight_bits


def describe_machine() -> dict[str, Any]:
    return {
        "cpu": torch.cpu.get_capabilities().get("cpu_name") or platform.machine(),
        "threads": torch.get_num_threads(),
        "bfloat16": has_fast_bfloat16(),
        "vnni": has_vnni(),
        "weight_bits": safe_weight_bits(),
        **{name: version(name) for name in ("torch", "transformers", "onnxruntime")},
    }
