import shutil

import pytest

from released.comparing import FIXTURES


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A copy of the fixtures as the working folder, since they name each other by relative path."""
    folder = shutil.copytree(FIXTURES, tmp_path / "stored")
    monkeypatch.chdir(folder)
    return folder
