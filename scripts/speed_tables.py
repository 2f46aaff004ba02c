"""The tables of time and memory, which `tables.py` fills."""

from statistics import median
from typing import Any

from hf_discourse.research.markdown import markdown
from hf_discourse.storage.model_files import BUNDLED_MODELS
from hf_discourse.storage.model_settings import read_settings

_SYSTEMS = {
    "stock": "Stock pipeline",
    "torch": "`bundled`, with `--backend torch`",
    "large": "`bundled`",
    "large_encoder": "Its encoder alone",
    "small": "`bundled-small`",
    "small_encoder": "Its encoder alone",
}
_MODELS = {"large": "bundled", "small": "bundled-small"}
_GROWTH = {"documents": "Ten times the documents", "length": "One document ten times as long"}


def parsing_table(benchmark: dict[str, Any]) -> str:
    lines = []
    for name, title in _SYSTEMS.items():
        speed, start = benchmark["speed"][name], benchmark["new_process"].get(name)
        costs = ["", ""]
        if start:
            costs = [f"{start['seconds_to_first_result']:.1f}", f"{start['peak_gb']:.2f}"]
        rates = f"{speed['words_per_second']:,.0f}", f"{speed['times_stock']:.1f}"
        lines.append([title, *rates, *costs])
    titles = ["Times the stock pipeline", "Seconds to the first result", "Peak memory, GB"]
    return markdown(["", "Words a second", *titles], lines)


def small_model_table(benchmark: dict[str, Any]) -> str:
    earlier, runs = benchmark["against_earlier"], benchmark["first_runs"]
    lines = [
        ["Seconds for the first `parse --text`, offline with empty caches", f"{runs['first']:.1f}"],
        ["Seconds for each later one", f"{runs['later']:.1f}"],
        ["Time outside the encoder", f"{benchmark['share_outside_encoder']['small']:.0%}"],
        [f"Times as fast as at commit {earlier['commit']}", f"{earlier['times_as_fast']:.2f}"],
    ]
    return markdown(["`bundled-small`", "Measured"], lines)


def scaling_table(scaling: dict[str, Any]) -> str:
    lines = (
        [
            _GROWTH[name],
            f"{case['times_the_time']:.1f}",
            "{:.2f} to {:.2f}".format(*case["peak_gb"]),
        ]
        for name, case in scaling.items()
    )
    return markdown(["`bundled-small`", "Times the time", "Peak memory, GB"], lines)


def model_costs(benchmark: dict[str, Any]) -> dict[str, Any]:
    """What the app tells of a model. Its encoder decides that, whatever it was trained on."""
    return {
        read_settings(BUNDLED_MODELS[name], name).base_model: {
            "download_gb": round(benchmark["download_gb"][system], 2),
            "words_per_second": round(benchmark["speed"][system]["words_per_second"]),
        }
        for system, name in _MODELS.items()
    }


def api_speed_table(speed: dict[str, Any]) -> str:
    def share(row: dict[str, Any], by: str) -> str:
        shares = [times["parse"][by] / times["api"][by] for times in row["seconds_by_round"]]
        return f"{median(shares):.0%} ({min(shares):.0%} to {max(shares):.0%})"

    lines = (
        [
            f"{name}, {row['words'] / row['requests']:.0f} words",
            f"{row['same_records']} of {row['requests']}",
            *(share(row, by) for by in ("clock", "processor")),
        ]
        for name, row in speed.items()
    )
    titles = ["A request holds", "Same records", "Speed by the clock", "By processor time"]
    return markdown(titles, lines)


def overload_table(waves: list[dict[str, Any]]) -> str:
    lines = (
        map(str, (number, *(wave["statuses"].get(s, 0) for s in ("200", "503")), wave["peak_mb"]))
        for number, wave in enumerate(waves, start=1)
    )
    return markdown(["Wave", "Answered", "Refused with 503", "Peak memory, MB"], map(list, lines))


def large_study_table(study: dict[str, Any]) -> str:
    size = ", ".join(f"{study[noun]:,} {noun}" for noun in ("documents", "words", "relations"))
    lines = (
        [name, *(f"{t:.2f}" for t in both.values())] for name, both in study["seconds"].items()
    )
    return markdown([size, "Seconds by the clock", "Processor seconds"], lines)


def pdf_time_table(seconds: dict[str, float]) -> str:
    lines = ([pages, f"{time:.1f}"] for pages, time in seconds.items())
    return markdown(["Pages of two columns", "Seconds on one core"], lines)
