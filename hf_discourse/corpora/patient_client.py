"""Requests that wait and try again when a server is busy, or a connection drops."""

import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

from huggingface_hub.utils import httpx

T = TypeVar("T")
_PAUSES = (1, 2, 4, 8, 16)  # seconds
_LONGEST_PAUSE = 120


class FetchError(Exception):
    def __init__(self, reason: str, limited: bool = False) -> None:
        super().__init__(reason)
        self.limited = limited
        """Whether the server asked for fewer requests."""


class PatientClient:
    """Threads share one, so that all of them pause when one is told to."""

    def __init__(self, client: Any) -> None:
        self._client, self._not_before = client, 0.0
        self.stopped = False

    def get(self, address: str, name: str, read: Callable[[Any], T]) -> T:
        """`read` takes the response as a stream."""
        for pause in (*_PAUSES, None):
            self._wait()
            asked = 0.0
            try:
                with self._client.stream("GET", address) as response:
                    if response.is_success:
                        return read(response)
                status, asked = response.status_code, _retry_after(response.headers)
                reason = f"the server answered with error {status} for {name}"
                if asked > _LONGEST_PAUSE:
                    reason += f", and asks for a pause of {asked / 60:.0f} minutes"
                failure = FetchError(reason, limited=status == 429 or asked > 0)
                passing = (failure.limited or status >= 500) and asked <= _LONGEST_PAUSE
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                kind = type(error).__name__
                failure = FetchError(f"no network, or the connection was lost ({kind})")
                passing = isinstance(
                    error, httpx.ReadError | httpx.ReadTimeout | httpx.RemoteProtocolError
                )
            if pause is None or not passing or self.stopped:
                break
            self._not_before = max(self._not_before, time.monotonic() + max(pause, asked))
        raise failure

    def _wait(self) -> None:
        """In short naps, so that Ctrl-C need not wait for the other threads."""
        while (left := self._not_before - time.monotonic()) > 0:
            if self.stopped:
                raise FetchError("stopped")
            time.sleep(min(left, 0.2))


def _retry_after(headers: Any) -> float:
    """Seconds, from a number or a date."""
    value = headers.get("Retry-After", "").strip()
    if value.isascii() and value.isdigit():
        return float(value)
    with suppress(ValueError):
        return max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
    return 0
