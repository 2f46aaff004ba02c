"""The ONNX Runtime back end, which imports neither torch nor `transformers`."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from hf_discourse.errors import DiscourseError, first_line
from hf_discourse.runtime.hardware import thread_count
from hf_discourse.runtime.runnable import (
    QUICK_PIECES,
    Arrays,
    Done,
    Item,
    Question,
    Read,
    Runnable,
)
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import ONNX_GRAPH, ONNX_INFO, TOKENIZER
from hf_discourse.storage.model_settings import Settings
from hf_discourse.text.pieces import PieceCutter

_WINDOWS_AHEAD = 8  # for each thread
_WORTH_THREADS = 3
_ALONG_THE_WINDOW = ("features", "cues", "pieces")


class Graph:
    """Takes the arrays that it needs from those it is given, and runs on its caller's thread."""

    def __init__(self, graph: Path | bytes, is_fused: bool = False) -> None:
        onnxruntime.disable_telemetry_events()  # in case the program imported it before us
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it would be planned anew for each length
        if is_fused:
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._inputs = [value.name for value in self._session.get_inputs()]
        self._outputs = [value.name for value in self._session.get_outputs()]

    def __call__(self, given: Arrays) -> Arrays:
        found = self._session.run(self._outputs, {name: given[name] for name in self._inputs})
        return dict(zip(self._outputs, found, strict=True))


class OnnxModel(Runnable):
    """Each thread parses whole windows, so int8's dynamic scales never mix two documents."""

    most_windows = 1

    def __init__(self, folder: Path, settings: Settings, threads: int | None = None) -> None:
        self.settings, self._threads = settings, threads
        try:
            # The tokenizer needs much memory while it loads, so it goes before the weights.
            tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self.encoder = Graph(folder / ONNX_GRAPH, is_fused=True)
            names = read_json(folder / ONNX_INFO)["heads"]
            self._heads = {name: Graph(folder / f"{name}.onnx") for name in names}
        except Exception as error:  # each library has its own errors for a damaged file
            raise DiscourseError(
                f"{folder}: is damaged ({first_line(error)}); delete it, and it will be made again"
            ) from None
        self.cutter = PieceCutter(tokenizer)

    def read_arrays(self, batch: Arrays) -> Read:
        found = self.encoder(batch)
        found |= self._heads["first_look"](batch | found)

        def ask(question: Question, given: Arrays) -> Arrays:
            if question == "states":
                return {"standardised": found["states"]}
            given = batch | found | given
            return self._heads[question](_long_enough(given) if question == "arguments" else given)

        return Read(batch["cues"], batch["attention_mask"] > 0, found, ask)

    def map(self, work: Callable[[Item], Done], items: Iterable[Item]) -> Iterator[Done]:
        """Runs ahead of its reader, so that no core waits while a document is finished."""
        threads, items = self._threads or thread_count(), iter(items)
        first = list(islice(items, _WORTH_THREADS))
        if len(first) < _WORTH_THREADS:  # starting a thread would slow down a single sentence
            yield from map(work, first)
            return
        pool = ThreadPoolExecutor(threads)
        waiting: deque[Future[Any]] = deque()
        try:
            for item in chain(first, items):
                waiting.append(pool.submit(work, item))
                if len(waiting) > _WINDOWS_AHEAD * threads:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def _long_enough(given: Arrays) -> Arrays:
    """The traced graph always keeps `QUICK_PIECES` pieces. Padding is never chosen."""
    if (missing := QUICK_PIECES - given["cues"].shape[1]) <= 0:
        return given
    return given | {
        name: np.pad(given[name], [(0, missing * (axis == 1)) for axis in range(given[name].ndim)])
        for name in _ALONG_THE_WINDOW
    }
