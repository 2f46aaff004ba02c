"""A model that encodes each window once, for comparing ways to decode."""

from hf_discourse.runtime.runnable import Arrays, Read, Runnable


class Remembering(Runnable):
    most_windows = 1

    def __init__(self, model: Runnable) -> None:
        self.cutter, self.settings, self._model = model.cutter, model.settings, model
        self._read: dict[bytes, Read] = {}

    def read_arrays(self, batch: Arrays) -> Read:
        key = b"".join(array.tobytes() for array in batch.values())
        if key not in self._read:
            self._read[key] = self._model.read_arrays(batch)
        return self._read[key]
