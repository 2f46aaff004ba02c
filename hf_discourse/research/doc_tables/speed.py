"""Tables of the two benchmarks."""

from typing import Any

from hf_discourse.evaluation.figures import headline
from hf_discourse.publishing.cards import percent
from hf_discourse.research.markdown import markdown
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import BUNDLED_MODELS, METRICS

_SYSTEMS = {
    "stock": "Stock pipeline",
    "torch": "`bundled`, with `--backend torch`",
    "default": "`bundled`",
    "default_encoder": "Its encoder alone",
    "small": "`bundled-small`",
    "small_encoder": "Its encoder alone",
}
_MODELS = {"default": "bundled", "small": "bundled-small"}
_GROWTH = {"documents": "Ten times the documents", "length": "One document ten times as long"}
_TRAINERS = {
    "plain_batch_2": "Plain `Trainer`, 2 windows a batch",
    "plain_batch_8": "Plain `Trainer`, 8 windows a batch",
    "recipe": "`recipes/open.yaml`",
}


def parsing_table(benchmark: dict[str, Any], small: bool = True) -> str:
    lines = []
    for name, title in _SYSTEMS.items():
        if name.startswith("small") and not small:
            continue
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
    return markdown(["`bundled`", "Times the time", "Peak memory, GB"], lines)


def choice_table(benchmark: dict[str, Any]) -> str:
    dev = [read_json(BUNDLED_MODELS[name] / METRICS)["scores"]["dev"] for name in _MODELS.values()]

    def pair(report: dict[str, Any]) -> str:
        return " / ".join(percent(headline(report)[key]) for key in ("connectives", "relations"))

    lines = [[corpus, *(pair(each[corpus]) for each in dev)] for corpus in ("gdtb", "chinese-ted")]
    lines += [
        ["Words a second", *(f"{benchmark['speed'][m]['words_per_second']:,.0f}" for m in _MODELS)],
        ["Peak memory, GB", *(f"{benchmark['new_process'][m]['peak_gb']:.1f}" for m in _MODELS)],
        ["Download, GB", *(f"{benchmark['download_gb'][m]:.1f}" for m in _MODELS)],
    ]
    return markdown(["", *(f"`{name}`" for name in _MODELS.values())], lines)


def training_table(speeds: dict[str, float]) -> str:
    plain = max(speed for name, speed in speeds.items() if name != "recipe")
    lines = (
        [title, f"{speeds[name]:.0f}", f"{speeds[name] / plain:.1f}"]
        for name, title in _TRAINERS.items()
    )
    return markdown(["", "Pieces a second", "Times the faster plain row"], lines)
