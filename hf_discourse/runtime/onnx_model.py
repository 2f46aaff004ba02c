"""The ONNX Runtime back end. It starts without importing `transformers`."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import onnxruntime
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from hf_discourse.errors import DiscourseError, first_line
from hf_discourse.modeling.model import HeadedEncoder, Inputs
from hf_discourse.runtime.onnx_cache import converted
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import ONNX_GRAPH, ONNX_INFO, TOKENIZER
from hf_discourse.storage.model_settings import Settings, read_settings
from hf_discourse.text.pieces import PieceCutter

_WINDOWS_AHEAD = 8  # for each thread


class OnnxModel(HeadedEncoder):
    """Each thread encodes whole windows, so int8's dynamic scales never mix two documents."""

    def __init__(self, session: Any, cutter: PieceCutter, settings: Settings, width: int) -> None:
        super().__init__(cutter, settings, width)
        self._session = session

    def encode_batches(self, batches: Iterable[Inputs]) -> Iterator[tuple[Inputs, Tensor]]:
        """Runs ahead of its reader, so that no core waits while a batch is decoded."""
        threads = torch.get_num_threads()
        pool = ThreadPoolExecutor(threads)
        waiting: deque[tuple[Inputs, list[Future[Tensor]]]] = deque()

        def oldest() -> tuple[Inputs, Tensor]:
            inputs, rows = waiting.popleft()
            with self.decoding():
                return inputs, pad_sequence([row.result() for row in rows], batch_first=True)

        try:
            for inputs in batches:
                lengths = inputs["attention_mask"].sum(dim=1).tolist()
                windows = (ids[:n] for ids, n in zip(inputs["input_ids"], lengths, strict=True))
                waiting.append((inputs, [pool.submit(self._encode, ids) for ids in windows]))
                if sum(len(rows) for _, rows in waiting) > _WINDOWS_AHEAD * threads:
                    yield oldest()
            while waiting:
                yield oldest()
        finally:
            pool.shutdown(cancel_futures=True)

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Torch's idle threads would spin on the cores that are encoding the next batch."""
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            yield
        finally:
            torch.set_num_threads(threads)

    def _encode(self, ids: Tensor) -> Tensor:
        return torch.from_numpy(self._session.run(None, {"input_ids": ids.numpy()[None]})[0][0])


def load_onnx(folder: Path, quiet: bool) -> OnnxModel:
    cached = converted(folder, quiet)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # it would be planned anew for each length
    # The graph is built from fused operators already.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    settings = read_settings(folder, str(folder))
    try:
        session = onnxruntime.InferenceSession(
            cached / ONNX_GRAPH, options, ["CPUExecutionProvider"]
        )
        cutter = PieceCutter(
            Tokenizer.from_file(str(cached / TOKENIZER)), bool(settings.conventions)
        )
        width = read_json(cached / ONNX_INFO)["width"]
    except Exception as error:  # each library has its own errors for a damaged file
        raise DiscourseError(
            f"{cached}: is damaged ({first_line(error)}); delete it, and it will be made again"
        ) from None
    model = OnnxModel(session, cutter, settings, width)
    model.heads.load(folder)
    return model
