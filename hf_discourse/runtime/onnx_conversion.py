"""Converting a model for ONNX Runtime, in NumPy: its graphs are joined with its weights."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx

from hf_discourse.errors import DiscourseError
from hf_discourse.runtime.encoder_weights import read_encoder
from hf_discourse.runtime.graphs_file import ENCODER, Graphs
from hf_discourse.runtime.hardware import safe_weight_bits
from hf_discourse.runtime.onnx_graph import build_graph
from hf_discourse.runtime.runnable import Array
from hf_discourse.storage.files import read_json, write_text
from hf_discourse.storage.model_files import HEADS_FILE, ONNX_GRAPH, TOKENIZER
from hf_discourse.storage.model_settings import Settings
from hf_discourse.storage.older_models import upgraded_weights
from hf_discourse.storage.packed import is_packed, read_tokenizer
from hf_discourse.storage.weights import read_arrays


def convert(folder: Path, encoder: Path, settings: Settings, graphs: Graphs, target: Path) -> None:
    """`encoder` is the model's own folder, unless the model is compact."""
    if not ((encoder / TOKENIZER).is_file() or is_packed(encoder)):
        raise DiscourseError(f"{encoder}: its tokenizer files are missing; expected {TOKENIZER}")
    traced = {name: onnx.load_from_string(graph) for name, graph in graphs.traced.items()}
    config, weight_of, vocabulary = read_encoder(encoder, folder)
    if graphs.ranges:
        config["num_hidden_layers"] = settings.base_layers or config["num_hidden_layers"]
        bits = safe_weight_bits()
        built = build_graph(
            config, weight_of, vocabulary, graphs.ranges, settings.linear_layer, bits
        )
    else:
        built = _filled(traced.pop(ENCODER), weight_of, encoder)
    onnx.save(built, target / ONNX_GRAPH)
    wanted = (tensor for graph in traced.values() for tensor in graph.graph.initializer)
    shapes = {tensor.doc_string: tuple(tensor.dims) for tensor in wanted if tensor.doc_string}
    heads = upgraded_weights(read_arrays(folder / HEADS_FILE), shapes)
    for name, graph in traced.items():
        onnx.save(_filled(graph, heads.get, folder / HEADS_FILE), target / f"{name}.onnx")
    write_text(target / TOKENIZER, _tokenizer(encoder, graphs))


def _tokenizer(encoder: Path, graphs: Graphs) -> str:
    if is_packed(encoder):
        return read_tokenizer(encoder)
    vocabulary = read_json(encoder / TOKENIZER)["model"]
    tokenizer = graphs.tokenizer | {"model": vocabulary | graphs.tokenizer["model"]}
    return json.dumps(tokenizer, ensure_ascii=False)


def _filled(
    graph: onnx.ModelProto, weight_of: Callable[[str], Array | None], source: Path
) -> onnx.ModelProto:
    for tensor in (tensor for tensor in graph.graph.initializer if tensor.doc_string):
        weight = weight_of(tensor.doc_string)
        if weight is None or weight.shape != tuple(tensor.dims):
            raise DiscourseError(f"{source}: belongs to another model")
        kind = onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type)
        tensor.raw_data = np.ascontiguousarray(weight, kind).tobytes()
    return graph
