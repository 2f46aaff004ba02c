import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
import torch
from filelock import FileLock
from playwright.sync_api import sync_playwright

from hf_discourse import Parser
from hf_discourse.cli.app import main

from support import CORPORA, Result, build_encoder, train_tiny

_MOST_WORKERS = 4  # each may hold a real encoder, at over 2 GB
_CAN_PIN = hasattr(os, "sched_setaffinity")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    return min(_MOST_WORKERS, len(os.sched_getaffinity(0)) if _CAN_PIN else os.cpu_count())


def pytest_configure():
    """Each worker keeps to its own cores: torch's threads crawl when they wait for a busy one."""
    if _CAN_PIN and (worker := os.environ.get("PYTEST_XDIST_WORKER")):
        cores, count = sorted(os.sched_getaffinity(0)), int(os.environ["PYTEST_XDIST_WORKER_COUNT"])
        own = cores[int(worker.removeprefix("gw")) % len(cores) :: count]
        os.sched_setaffinity(0, own)
        os.environ["OMP_NUM_THREADS"] = str(len(own))
        torch.set_num_threads(len(own))


def pytest_collection_modifyitems(items):
    """The slow tests go first, so that no worker is left with one at the end."""
    items.sort(key=lambda item: not item.get_closest_marker("real"))


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory, made_once):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_DISCOURSE_CACHE", str(made_once("converted", Path.mkdir)))
        patch.setenv("HF_DISCOURSE_DATA", str(tmp_path_factory.mktemp("data")))
        for name in ("HF_DISCOURSE_MIRROR", "HF_DISCOURSE_RUNNER"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Gives a folder that `make` has filled, in whichever worker asked for it first.

    HF_DISCOURSE_TEST_MODELS names a folder that keeps them from one run to the next.
    """
    root = tmp_path_factory.getbasetemp()
    root = root.parent if "PYTEST_XDIST_WORKER" in os.environ else root
    root = Path(os.environ.get("HF_DISCOURSE_TEST_MODELS", root))
    root.mkdir(parents=True, exist_ok=True)

    def folder(name, make):
        with FileLock(root / f"{name}.lock"):
            if not (root / f"{name}.done").exists():
                make(root / name)
                (root / f"{name}.done").touch()
        return root / name

    return folder


@pytest.fixture(scope="session")
def encoder(made_once):
    return made_once("encoder", build_encoder)


@pytest.fixture(scope="session")
def checkpoint(encoder, made_once):
    """A tiny model that has learnt the sample by heart."""
    return made_once("tiny", lambda folder: train_tiny(encoder, folder, max_steps=500))


@pytest.fixture(scope="session")
def parser(checkpoint):
    return Parser.from_pretrained(checkpoint, backend="torch-float32", device="cpu")


@pytest.fixture(scope="session")
def corpora():
    if not CORPORA.is_dir():
        pytest.skip("needs the corpora; set HF_DISCOURSE_TEST_CORPORA")
    return CORPORA


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def open_page(browser, tmp_path):
    """Opens a file, or HTML as one. A script error, an alert or a request fails the test."""
    page = browser.new_page()
    trouble = []

    def answer(dialog):
        trouble.extend([dialog.message] * (dialog.type == "alert"))
        dialog.accept()

    page.on("dialog", answer)
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or trouble.append(r))

    def opened(source, size=(1280, 720)):
        if isinstance(source, str):
            (tmp_path / "page.html").write_text(source, encoding="utf-8", newline="")
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto((tmp_path / "page.html" if isinstance(source, str) else source).as_uri())
        return page

    yield opened
    page.close()
    assert not trouble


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
