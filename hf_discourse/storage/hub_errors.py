"""The Hub client's errors, as one line each."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from huggingface_hub import constants, errors
from huggingface_hub.utils import httpx

from hf_discourse.errors import NO_ROOM, DiscourseError

LOG_IN = "run `hf auth login` or set HF_TOKEN"
_TOKEN = re.compile(r"\bhf_[A-Za-z0-9]{12,}")


@contextmanager
def explained(what: str, then: str = "") -> Iterator[None]:
    """Turn a failed request into `what: cause; then`. The server's words could hold a token."""
    retries = logging.getLogger("huggingface_hub.utils._http")
    level = retries.level
    retries.setLevel(logging.ERROR)
    try:
        yield
    except DiscourseError:
        raise
    except Exception as error:
        if isinstance(error, ValueError) and str(error).startswith("Invalid metadata"):
            words = _TOKEN.sub("***", " ".join(str(error).splitlines()[1:]).removeprefix("- "))
            raise DiscourseError(f"{what}: the Hub refuses its README.md: {words}") from None
        if (cause := _cause(error) or _transfer_cause(error)) is None:
            raise
        raise DiscourseError("; ".join(filter(None, (f"{what}: {cause}", then)))) from None
    finally:
        retries.setLevel(level)


def _cause(error: BaseException | None) -> str | None:
    """The client wraps some errors, so look through what caused them."""
    if error is None:
        return None
    if isinstance(error, errors.RevisionNotFoundError):
        return "the repository has no such revision"
    if isinstance(error, errors.GatedRepoError):
        return f"the repository is gated; ask for access on its page on the Hub, then {LOG_IN}"
    if isinstance(error, errors.RepositoryNotFoundError):
        return f"there is no such repository, or it is private (then {LOG_IN})"
    if isinstance(error, httpx.HTTPError) and (response := getattr(error, "response", None)):
        return _status_cause(response.status_code)
    if isinstance(error, errors.OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE is set; unset it and connect to the network"
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError):
        return f"{constants.ENDPOINT} cannot be reached; check the network connection"
    if isinstance(error, httpx.TransportError | ConnectionError):
        return "the connection was lost"
    if isinstance(error, errors.HFValidationError):
        return "that is not a repository id such as USER/NAME"
    missing = isinstance(error, errors.LocalEntryNotFoundError)
    return _cause(error.__cause__) or ("the Hub cannot be reached" if missing else None)


def _transfer_cause(error: Exception) -> str | None:
    """Xet, the Hub's usual way to move large files, has no error types of its own."""
    if not isinstance(error, RuntimeError | errors.XetDownloadError) or NO_ROOM.search(str(error)):
        return None
    status = re.search(r"\b([45][0-9]{2}) [A-Z][a-z]", str(error))
    how = f" with error {status[1]}" if status else ""
    return f"the transfer failed{how} (if it keeps failing, set HF_HUB_DISABLE_XET=1)"


def _status_cause(status: int) -> str:
    causes = {
        401: f"the Hub did not accept the token; {LOG_IN}",
        403: "the token has no access there; publishing needs one with write access",
        404: "there is no such repository or namespace",
    }
    return causes.get(status, f"the server answered with error {status}")
