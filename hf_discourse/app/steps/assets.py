"""The app's scripts and styles. Its viewer is the static pages', with another `store.js`."""

from pathlib import Path

from fastapi import APIRouter, Response

from hf_discourse.app.workbench import found
from hf_discourse.formats.html import VIEWER_MODULES
from hf_discourse.formats.pages.rendering import joined

routes = APIRouter()
_OWN = Path(__file__).parent.parent / "assets"
_STORE = {"store.js": _OWN / "store.js"}
_SHARED_SCRIPTS = (_OWN / "requests.js", _OWN / "actions.js", _OWN / "progress.js")
_BUNDLES: dict[str, tuple[str | Path, ...]] = {
    "app.js": (*_SHARED_SCRIPTS, _OWN / "forms.js", _OWN / "dropping.js"),
    "app.css": ("sheet.css", _OWN / "frame.css", _OWN / "controls.css", _OWN / "steps.css"),
    "viewer.js": (
        *_SHARED_SCRIPTS,
        *(_STORE.get(name, name) for name in VIEWER_MODULES),
        _OWN / "reader.js",
    ),
    "viewer.css": ("viewer.css", _OWN / "frame.css", _OWN / "reader.css"),
    "icon.svg": (_OWN / "icon.svg",),
}
_KINDS = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


@routes.get("/assets/{name}")
def asset(name: str) -> Response:
    files = found(_BUNDLES.get(name), "that file")
    return Response(str(joined(*files)), media_type=_KINDS[Path(name).suffix])
