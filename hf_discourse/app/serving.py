"""Starting the app: its folder, its socket and the browser."""

import os
import socket
import tempfile
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread

import uvicorn

from hf_discourse.app.models import Model, Models
from hf_discourse.app.server import make_server
from hf_discourse.app.study.folder import opened
from hf_discourse.app.web.guard import Access
from hf_discourse.app.workbench import Workbench
from hf_discourse.errors import DiscourseError, remark

_USUAL_PORT = 8765


def serve(folder: Path, host: str, port: int | None, models: Models, opens_browser: bool) -> None:
    access, folder = Access.on(host), folder.expanduser().resolve()
    remark(f"Opening the study in {folder}")
    with _listening(host, port) as listener, opened(folder) as study:
        tempfile.tempdir = str(study.scratch)  # so that libraries too keep the texts in the folder
        bench = Workbench(study, models)
        if not bench.model.download_gb:
            Thread(target=_load_early, args=(bench.model,), daemon=True).start()
        config = uvicorn.Config(
            make_server(bench, access),
            ws="none",
            lifespan="off",
            log_level="warning",
            proxy_headers=False,
            timeout_graceful_shutdown=3,
        )
        address = _address(access, listener.getsockname()[1])
        remark("Keep this window open while you work, and stop the app with Ctrl+C.")
        if access.token:
            remark("Whoever has this address can read and change it. Nothing is encrypted.")
        print(address, flush=True)
        if opens_browser:
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        try:
            with suppress(KeyboardInterrupt):
                uvicorn.Server(config).run([listener])
        finally:
            if bench.job:
                bench.job.stop()


def _listening(host: str, port: int | None) -> socket.socket:
    """With no port asked for, any free one will do if the usual one is taken."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(DiscourseError):
            return _listening(host, _USUAL_PORT)
    try:
        listener = socket.create_server((host, port or 0), family=family)
    except OSError as error:
        number = error.errno or 0
        cause = os.strerror(number) if number > 0 else "it is not an address here"
        place = f"{host}:{port}" if port else host
        raise DiscourseError(
            f"cannot listen on {place}: {cause}; change --port or --host"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or each answer waits 40 ms
    return listener


def _address(access: Access, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(access.host, access.host)
    query = f"?token={access.token}" if access.token else ""
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/{query}"


def _load_early(model: Model) -> None:
    with suppress(DiscourseError):  # its first use reports that
        model.load()
