"""Choosing a model, and watching it parse."""

from typing import Any

from fastapi import APIRouter, Response

from hf_discourse.app.steps.pages import go_to, page
from hf_discourse.app.steps.texts import WithModel
from hf_discourse.app.steps.wording import duration
from hf_discourse.app.workbench import Bench

routes = APIRouter(prefix="/parse")
_CHARACTERS_A_WORD = 6


@routes.get("")
def parsing(bench: Bench) -> Response:
    study, offers = bench.study, []
    for model in bench.models.offered.values():
        parts = study.to_parse(model.label)
        keys = [key for part in parts for key in part.texts]
        words, speed = sum(p.characters for p in parts) / _CHARACTERS_A_WORD, model.words_per_second
        offers.append(
            {
                "model": model,
                "texts": len(keys),
                "again": sum(key in study.parsed for key in keys),
                "seconds": speed and words / speed,
            }
        )
    return page(bench, "parsing", offers=offers, texts=len(study.texts()))


@routes.post("")
def start(bench: Bench, asked: WithModel) -> dict[str, str]:
    bench.parse(bench.model_named(asked.model))
    return go_to("/parse")


@routes.post("/cancel")
def cancel(bench: Bench) -> dict[str, str]:
    if bench.job:
        bench.job.cancel()
    return go_to("/parse")


@routes.get("/progress")
def progress(bench: Bench) -> dict[str, Any]:
    if not (job := bench.job) or not job.is_running:
        said = "Parsing failed" if job and job.problem else "Parsing has ended"
        return {"running": False, "share": None, "said": said}
    if job.share is None:
        size = job.model.download_gb
        said = f"Downloading the model, {size:.1f} GB" if size else "Preparing the model"
    else:
        said = f"{job.share:.0%} parsed"
        said += f", about {duration(left)} left" if (left := job.seconds_left) else ""
    return {"running": True, "share": job.share, "said": said}
