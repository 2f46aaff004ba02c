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


@pytest.mark.skipif(sys.platform != "linux" or bool(HAS_DRIVER), reason="needs Linux with no GPU")
@pytest.mark.parametrize("reached", [True, False])
def test_torchs_cpu_build_is_tried_first(tmp_path, reached):
    for name in ("scripts/run", "scripts/constraints.txt", "pyproject.toml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    (tools := tmp_path / ".venv" / "bin").mkdir(parents=True)
    for name in ("python", "pip"):
        (tools / name).write_text(PYTHON)
        (tools / name).chmod(0o755)
    log, status = tmp_path / "log", str(int(not reached))
    env = {"PYTHON": str(tools / "python"), "LOG": str(log), "INDEX_STATUS": status}
    result = run(tmp_path / "scripts/run", "true", env=env)
    *_, first, second = log.read_text().splitlines()
    assert "--torch-backend cpu" in first and "--editable" in second
    assert result.code == 0 and ("3 GB" in result.err) != reached
