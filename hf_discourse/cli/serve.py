"""`app`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hf_discourse.cli import options


def app(
    folder: Annotated[Path, Argument(help="The study's folder, which is made if need be.")] = Path(
        "~/discourse-study"
    ),
    port: Annotated[
        int | None, Option(min=0, max=65535, show_default="8765, or else a free one")
    ] = None,
    host: Annotated[
        str, Option(help="The address to listen on. Any other asks its visitors for a token.")
    ] = "127.0.0.1",
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    model: options.Model = None,
    threads: options.Threads = None,
) -> None:
    """Do a whole study in the browser, and serve the HTTP API.

    \b
    Examples:
      hf-discourse app my-study
      hf-discourse app --no-browser --port 8000 --model bundled
    """
    from hf_discourse.app.models import Models
    from hf_discourse.app.serving import serve

    serve(folder, host, port, Models(model, threads), not no_browser)
