import os
import signal
import sys

import pytest

from hf_discourse import Parser
from hf_discourse.cli.app import main

from support import CORPORA, Result, build_encoder, train_tiny


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_DISCOURSE_CACHE", str(tmp_path_factory.mktemp("converted")))
        patch.setenv("HF_DISCOURSE_DATA", str(tmp_path_factory.mktemp("data")))
        patch.delenv("HF_DISCOURSE_MIRROR", raising=False)
        yield


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return build_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def checkpoint(encoder, tmp_path_factory):
    """A tiny model that has learnt the sample by heart."""
    return train_tiny(encoder, tmp_path_factory.mktemp("runs") / "tiny", max_steps=500)


@pytest.fixture(scope="session")
def parser(checkpoint):
    return Parser.from_pretrained(checkpoint, backend="torch-float32", device="cpu")


@pytest.fixture(scope="session")
def corpora():
    if os.environ.get("CI") or not CORPORA.is_dir():
        pytest.skip("needs the corpora; set HF_DISCOURSE_TEST_CORPORA")
    return CORPORA


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command in this process."""

    def run(*words):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["hf-discourse", *map(str, words)])
        handler = signal.getsignal(signal.SIGTERM)
        with pytest.raises(SystemExit) as stop:
            main()
        signal.signal(signal.SIGTERM, handler)
        return Result(stop.value.code, *capsys.readouterr())

    return run
