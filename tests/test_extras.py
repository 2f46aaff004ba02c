import json
import sys
from types import SimpleNamespace

import pytest

from hf_discourse import DiscourseError, extras

GIT = {"url": "https://github.com/lab/x", "vcs_info": {"vcs": "git", "commit_id": "abc"}}
FROM_GIT = '"hf-discourse[train] @ git+https://github.com/lab/x@abc"'


@pytest.mark.parametrize(
    ("origin", "installer", "receipt", "command"),
    [
        (GIT, "pip", "", f"python -m pip install {FROM_GIT}"),
        (GIT, "uv", "", f"uv pip install --python python {FROM_GIT}"),
        (GIT, "uv", "uv-receipt.toml", f"uv tool install --force {FROM_GIT}"),
        (GIT, "pip", "pipx_metadata.json", f"pipx install --force {FROM_GIT}"),
        ({}, "pip", "", 'python -m pip install "hf-discourse[train]==1.0"'),
        (
            {"url": "file:///clone", "dir_info": {"editable": True}},
            "pip",
            "",
            'python -m pip install -e "file:///clone[train]"',
        ),
    ],
)
def test_the_command_fits_the_installation(
    monkeypatch, tmp_path, origin, installer, receipt, command
):
    files = {"direct_url.json": json.dumps(origin), "INSTALLER": installer}
    installed = SimpleNamespace(read_text=files.get, version="1.0")
    monkeypatch.setattr(extras, "distribution", lambda name: installed)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "python")
    (tmp_path / receipt).touch()
    with pytest.raises(DiscourseError) as refusal:
        extras.need_train("this", "no_such_library")
    assert str(refusal.value) == f"this needs the extra `train`; run: {command}"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
def test_in_a_clone_the_extra_is_added(monkeypatch, tmp_path):
    (runner := tmp_path / "run").write_text(f'#!/bin/sh\ntouch {tmp_path}/"$HF_DISCOURSE_EXTRAS"')
    runner.chmod(0o755)
    monkeypatch.setenv("HF_DISCOURSE_RUNNER", str(runner))
    extras.need_train("this", "no_such_library")
    assert (tmp_path / "train").exists()
