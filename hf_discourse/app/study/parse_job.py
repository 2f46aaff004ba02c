"""Parsing a study in the background, a part at a time."""

import time
import traceback
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event, Thread

from hf_discourse.app.models import Model
from hf_discourse.app.study.folder import Study
from hf_discourse.errors import DiscourseError, first_line

_SECONDS_BEFORE_A_GUESS = 1.5


class _StoppedError(Exception):
    pass


@dataclass
class ParseJob:
    """It also takes the texts that are added while it runs."""

    study: Study
    model: Model
    problem: str = ""
    _stopped: Event = field(default_factory=Event)
    _began: float | None = None
    _done: int = 0
    _left: int = 0
    """Both in characters."""

    def start(self) -> "ParseJob":
        self.study.change_settings(model=self.model.name, parsing=True)
        Thread(target=self._run, daemon=True).start()
        return self

    def stop(self) -> None:
        """The next start of the app goes on with it."""
        self._stopped.set()

    def cancel(self) -> None:
        with self.study.lock:
            self.stop()
            self.study.change_settings(parsing=False)

    @property
    def is_running(self) -> bool:
        return not self._stopped.is_set()

    @property
    def share(self) -> float | None:
        """None while the model is downloaded or loaded."""
        return None if self._began is None else self._done / max(1, self._done + self._left)

    @property
    def seconds_left(self) -> float | None:
        spent = time.monotonic() - self._began if self._began and self._done else 0
        return spent * self._left / self._done if spent > _SECONDS_BEFORE_A_GUESS else None

    def _run(self) -> None:
        try:
            self._parse()
        except _StoppedError:
            pass
        except Exception as error:
            if not self.is_running:  # as when the program is ending under it
                return
            if not isinstance(error, DiscourseError | OSError):
                traceback.print_exc()
            self.problem = first_line(error)
            with suppress(DiscourseError, OSError):  # the disk may be full
                self.cancel()

    def _parse(self) -> None:
        engine = self.model.load()
        self._began = time.monotonic()
        while True:
            with self.study.lock:
                self._advance(0)
                if not (parts := self.study.to_parse(str(engine.model.label))):
                    return self.cancel()
            self._left = sum(part.characters for part in parts)
            parsed = list(engine.parse(parts[0].texts.values(), progress=self._advance))
            with self.study.lock:
                self._advance(0)
                self.study.keep_parsed(parts[0], parsed)

    def _advance(self, characters: int) -> None:
        if not self.is_running:
            raise _StoppedError
        self._done, self._left = self._done + characters, self._left - characters
