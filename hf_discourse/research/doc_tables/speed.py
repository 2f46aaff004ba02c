"""Tables of the two benchmarks."""

from typing import Any

from hf_discourse.evaluation.figures import TITLES
from hf_discourse.research.markdown import change, markdown

_SYSTEMS = {
    "stock": "Stock pipeline",
    "torch-float32": "`torch-float32`",
    "torch": "`torch`",
    "onnx": "`onnx`",
    "bare_encoder": "The int8 encoder alone",
}
_GROWTH = {"documents": "Ten times the documents", "length": "One document ten times as long"}
_TRAINERS = {
    "plain_batch_2": "Plain `Trainer`, 2 windows a batch",
    "plain_batch_8": "Plain `Trainer`, 8 windows a batch",
    "recipe": "`recipes/open.yaml`",
}


def parsing_table(benchmark: dict[str, Any]) -> str:
    lines = []
    for name, title in _SYSTEMS.items():
        speed, start = benchmark["speed"][name], benchmark["new_process"].get(name)
        costs = (f"{start[k]:.1f}" if start else "" for k in ("seconds_to_first_result", "peak_gb"))
        rates = f"{speed['words_per_second']:,.0f}", f"{speed['times_stock']:.1f}"
        lines.append([title, *rates, *costs])
    titles = ["Times the stock pipeline", "Seconds to the first result", "Peak memory, GB"]
    return markdown(["", "Words a second", *titles], lines)


def scaling_table(scaling: dict[str, Any]) -> str:
    lines = (
        [
            _GROWTH[name],
            f"{case['times_the_time']:.1f}",
            "{:.2f} to {:.2f}".format(*case["peak_gb"]),
        ]
        for name, case in scaling.items()
    )
    return markdown(["With `onnx`", "Times the time", "Peak memory, GB"], lines)


def backend_accuracy_table(dev: dict[str, Any]) -> str:
    lines = (
        [f"`{backend}`", corpus, *(change(dev[backend][corpus][f] - exact[f], 2) for f in TITLES)]
        for backend in ("torch", "onnx")
        for corpus, exact in dev["torch-float32"].items()
    )
    return markdown(["Back end", "Corpus", *TITLES.values()], lines)


def training_table(speeds: dict[str, float]) -> str:
    plain = max(speed for name, speed in speeds.items() if name != "recipe")
    lines = (
        [title, f"{speeds[name]:.0f}", f"{speeds[name] / plain:.1f}"]
        for name, title in _TRAINERS.items()
    )
    return markdown(["", "Pieces a second", "Times the faster plain row"], lines)
