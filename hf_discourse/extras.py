"""What an extra provides, and the command that adds it to this installation."""

import importlib
import json
import os
import subprocess
import sys
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

from hf_discourse.errors import DiscourseError

# Any of these can be there for another reason, as torch often is.
_TRAIN = ("torch", "transformers", "accelerate", "peft", "datasets", "evaluate", "torchcrf")


def can_train() -> bool:
    return all(map(find_spec, _TRAIN))


def need_train(purpose: str, *modules: str) -> None:
    """Refuse unless `modules`, or else all of the extra `train`, can be imported."""
    if all(map(find_spec, modules or _TRAIN)):
        return
    # In a clone, scripts/run manages the environment.
    if runner := os.environ.get("HF_DISCOURSE_RUNNER"):
        asked = os.environ | {"HF_DISCOURSE_EXTRAS": "train"}
        if subprocess.run([runner, "true"], env=asked, stdin=subprocess.DEVNULL).returncode == 0:
            importlib.invalidate_caches()
            return
    raise DiscourseError(f"{purpose} needs the extra `train`; run: {install_command('train')}")


def install_command(extra: str) -> str:
    installed = distribution("hf-discourse")
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    wanted = f"hf-discourse[{extra}]=={installed.version}"
    if vcs := origin.get("vcs_info"):
        wanted = f"hf-discourse[{extra}] @ {vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    elif origin:
        wanted = f"hf-discourse[{extra}] @ {origin['url']}"
    if (Path(sys.prefix) / "uv-receipt.toml").is_file():
        return f'uv tool install --force "{wanted}"'
    if (Path(sys.prefix) / "pipx_metadata.json").is_file():
        return f'pipx install --force "{wanted}"'
    # Quoted only if need be, as PowerShell reads a quoted program as a string.
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    editable = "-e " * bool(origin.get("dir_info", {}).get("editable"))
    if editable:
        wanted = f"{origin['url']}[{extra}]"
    if (installed.read_text("INSTALLER") or "").strip() == "uv":
        return f'uv pip install --python {python} {editable}"{wanted}"'
    return f'{python} -m pip install {editable}"{wanted}"'
