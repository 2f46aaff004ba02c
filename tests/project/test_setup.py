"""`scripts/run`, with a stand-in for Python that only records what pip is asked."""

import shutil
import sys
from pathlib import Path

import pytest

from support import ROOT, run

PYTHON = """#!/bin/sh
echo "$*" >> "$LOG"
case "$*" in *--torch-backend*) exit "$INDEX_STATUS" ;; esac
"""
HAS_DRIVER = shutil.which("nvidia-smi") or Path("/proc/driver/nvidia").exists()


def set_up(folder, command, reached=True):
    """The result, and what pip and uv were asked."""
    for name in ("scripts/run", "scripts/constraints.txt", "pyproject.toml"):
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    (tools := folder / ".venv" / "bin").mkdir(parents=True)
    for name in ("python", "pip", "hf-discourse"):
        (tools / name).write_text(PYTHON)
        (tools / name).chmod(0o755)
    log, status = folder / "log", str(int(not reached))
    env = {"PYTHON": str(tools / "python"), "LOG": str(log), "INDEX_STATUS": status}
    result = run(folder / "scripts/run", command, env=env | {"HF_DISCOURSE_EXTRAS": ""})
    return result, [line for line in log.read_text().splitlines() if "install" in line]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
def test_the_command_starts_with_the_base_alone(tmp_path):
    result, (asked,) = set_up(tmp_path, "hf-discourse")
    assert result.code == 0 and asked.endswith(f"--editable {tmp_path}")


@pytest.mark.skipif(sys.platform != "linux" or bool(HAS_DRIVER), reason="needs Linux with no GPU")
@pytest.mark.parametrize("reached", [True, False])
def test_torchs_cpu_build_is_tried_first(tmp_path, reached):
    result, (*_, first, second) = set_up(tmp_path, "true", reached)
    assert "--torch-backend cpu" in first and second.endswith("[train]")
    assert result.code == 0 and ("3 GB" in result.err) != reached
