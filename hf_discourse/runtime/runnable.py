"""What the parser needs of a model, in NumPy, so that a back end may do without torch."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from hf_discourse.storage.model_settings import Settings
from hf_discourse.text.pieces import PieceCutter, Pieces
from hf_discourse.text.windows import Window, reading_windows, window_arrays

# A connective is cut out of its Arg2, or kept in as a converb is.
ANCHOR_KINDS = ("cut out", "kept in", "site")
CUT_OUT, KEPT_IN, SITE = range(3)
FORBIDDEN = -1e4
CANDIDATES = 8  # pieces that each of an argument's edges keeps
QUICK_CANDIDATES = 5  # in int8, where scoring their combinations would be felt
QUICK_PIECES = 64  # that those are chosen from; at 40, long arguments are lost
PARTNER_REACH = 96  # pieces between the two halves of a paired connective

Array = NDArray[Any]
Arrays = dict[str, Array]
Question = Literal["states", "partners", "arguments", "labels"]
Item = TypeVar("Item")
Done = TypeVar("Done")


@dataclass(frozen=True)
class Read:
    """A batch of windows that the model has read. `modeling.questions` describes the arrays."""

    cues: Array
    mask: Array
    first_look: Arrays
    ask: Callable[[Question, Arrays], Arrays]


class Runnable:
    cutter: PieceCutter
    settings: Settings
    pad_id = 0
    most_windows: int | None = None
    """In one batch."""
    label: str | None = None
    """What its parses say of it, if it was loaded from a folder."""

    @property
    def window_size(self) -> int:
        """Pieces of text in a window, less the encoder's own markers."""
        return self.settings.window - len(self.cutter.prefix) - len(self.cutter.suffix)

    def windows(self, pieces: Pieces) -> list[Window]:
        return reading_windows(pieces, self.window_size, self.settings.unit)

    def batch_size(self, asked: int) -> int:
        return min(asked, self.most_windows or asked)

    def batches(self, items: Sequence[Item], asked: int) -> list[Sequence[Item]]:
        size = self.batch_size(asked)
        return [items[start : start + size] for start in range(0, len(items), size)]

    def read(self, windows: Sequence[tuple[Pieces, Window]], conventions: Sequence[int]) -> Read:
        batch = window_arrays(windows, self.cutter, self.pad_id)
        return self.read_arrays(batch | {"conventions": np.array(conventions, np.int64)})

    def read_arrays(self, batch: Arrays) -> Read:
        raise NotImplementedError

    def map(self, work: Callable[[Item], Done], items: Iterable[Item]) -> Iterator[Done]:
        """Lazily and in order. A back end may work on several items at once."""
        return map(work, items)

    def prepare(self) -> None:
        """Called once, before a parser uses it."""
