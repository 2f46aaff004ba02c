import shutil

import pytest

from hf_discourse.app.models import Model, Models

from app.running import in_a_thread


@pytest.fixture(scope="session")
def models(checkpoint, tmp_path_factory):
    """The tiny model, and a copy that counts as another."""
    models = Models(str(checkpoint), threads=1)
    other = shutil.copytree(checkpoint, tmp_path_factory.mktemp("models") / "other")
    models.offered["other"] = Model(str(other), threads=1)
    return models


@pytest.fixture
def app(models, tmp_path):
    with in_a_thread(tmp_path / "study", models) as app:
        yield app


@pytest.fixture
def tabs(browser):
    """Opens tabs. A script error, an alert or a request to another host fails the test."""
    context, trouble = browser.new_context(viewport={"width": 1280, "height": 720}), []

    def answer(dialog):
        trouble.extend([dialog.message] * (dialog.type == "alert"))
        dialog.accept()

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:")):
            trouble.append(request.url)

    def opened(address):
        page = context.new_page()
        page.on("dialog", answer)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", note_request)
        page.goto(address)
        return page

    yield opened
    context.close()
    assert not trouble
