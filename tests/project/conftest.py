import pytest

from support import BIN, run


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    assert run(BIN / "hf-discourse", "export", "model", cwd=folder).code == 0
    return folder / "model"
