"""The torch back end."""

from pathlib import Path

import torch

from hf_discourse.modeling.checkpoint import load_model
from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.runtime.hardware import has_fast_bfloat16


def load_torch(folder: Path, device: str, float32: bool) -> DiscourseModel:
    """Linear layers get the device's fast precision; norms and residuals stay in float32."""
    model = load_model(folder).to(device)
    kind = model.device.type
    if float32 or not (kind == "cuda" or (kind == "cpu" and has_fast_bfloat16())):
        return model
    for module in model.stock.base_model.modules():
        if isinstance(module, torch.nn.Linear):
            module.to(torch.float16 if kind == "cuda" else torch.bfloat16)
    # Padding changes how sums are rounded, and a CPU gains little from a batch.
    model.most_windows = 1 if kind == "cpu" else None
    return model
