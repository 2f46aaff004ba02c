import pytest

from hf_discourse import Parser
from hf_discourse.cli.models import export


@pytest.fixture(scope="session", params=["bundled-small", "bundled"])
def bundled(request):
    return Parser.from_pretrained(request.param)


@pytest.fixture(scope="session")
def exported(made_once):
    """The bundled model as the README's `export model` leaves it."""
    return made_once("export", lambda folder: export(folder / "model")) / "model"
