"""Uploading files, and looking them over before they are added."""

from collections.abc import Iterator
from typing import Annotated

import anyio
from fastapi import APIRouter, Body, Depends, Query, Request, Response
from starlette.requests import ClientDisconnect

from hf_discourse.app.steps.pages import Form, Paged, go_to, page
from hf_discourse.app.study.delivery import Delivery
from hf_discourse.app.study.staging import staging_path
from hf_discourse.app.study.uploads import TableChoice, Upload
from hf_discourse.app.workbench import Bench, found
from hf_discourse.errors import DiscourseError

routes = APIRouter(prefix="/add")
_ENCODINGS = {
    "utf-8": "choose an encoding",
    "cp1252": "Western European (Windows)",
    "cp1254": "Turkish (Windows)",
    "gb18030": "Simplified Chinese (GB)",
    "cp950": "Traditional Chinese (Big5)",
    "cp1250": "Central European (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows)",
    "cp874": "Thai (Windows)",
    "mac-roman": "Western European (old Mac)",
    "utf-16-le": "Unicode (UTF-16)",
}


class Place(Form):
    page: int = 1


def _delivery(bench: Bench, id: str) -> Iterator[Delivery]:
    delivery = found(bench.deliveries.get(id), "that upload")
    with delivery.lock:
        yield delivery


def _upload(delivery: Delivery, number: int) -> Upload:
    return found(dict(enumerate(delivery.uploads)).get(number), "that file")


Held = Annotated[Delivery, Depends(_delivery, scope="function")]


@routes.post("")
def begin(bench: Bench) -> dict[str, str]:
    delivery = Delivery(bench.study)
    bench.deliveries[delivery.id] = delivery
    return go_to(f"/add/{delivery.id}")


@routes.put("/{id}/files", status_code=204)
async def receive_file(bench: Bench, id: str, name: str, request: Request) -> None:
    delivery = found(bench.deliveries.get(id), "that upload")
    path = staging_path(delivery.folder, name)
    path.touch()  # before any wait, so that another file of that name goes elsewhere
    try:
        async with await anyio.open_file(path, "wb") as file:
            async for chunk in request.stream():
                await file.write(chunk)
    except ClientDisconnect:
        return
    delivery.uploads.append(Upload(name, path))


@routes.post("/{id}/read")
def read_some(
    delivery: Held, failures: Annotated[dict[str, str], Body(embed=True)]
) -> dict[str, int]:
    """`failures` are the files that could not be sent, with their causes."""
    delivery.failures = [f"{name}: {cause}" for name, cause in failures.items()]
    return {"left": delivery.read_some(seconds=0.5)}


@routes.get("/{id}")
def look_over(bench: Bench, delivery: Held, asked: Annotated[Place, Query()]) -> Response:
    delivery.read_some()
    files = list(enumerate(delivery.uploads))
    tables = {(*each.columns, each.role): (n, each) for n, each in reversed(files) if each.rows}
    sheet_notes, sheet_problem = list[str](), ""
    try:
        sheet_notes = delivery.drafted_sheet(delivery.sheet)[1] if delivery.sheet else []
    except DiscourseError as error:
        sheet_problem = str(error)
    new, notes = delivery.new_texts()
    return page(
        bench,
        "adding",
        delivery=delivery,
        asked=asked,
        new=new,
        problems=delivery.failures + [each for _, upload in files for each in upload.problems],
        notes=notes + [note for _, upload in files for note in upload.notes],
        tables=sorted(tables.values(), key=lambda table: table[0]),
        files=Paged([file for file in files if file[1].documents], asked.page),
        sheet_notes=sheet_notes,
        sheet_problem=sheet_problem,
        encodings=_ENCODINGS if any(upload.needs_encoding for _, upload in files) else {},
    )


@routes.get("/{id}/files/{number}")
def extracted_text(
    bench: Bench, delivery: Held, number: int, asked: Annotated[Place, Query()]
) -> Response:
    upload = _upload(delivery, number)
    texts = Paged(upload.documents, asked.page)
    return page(bench, "extracted", delivery=delivery, upload=upload, texts=texts, asked=asked)


@routes.post("/{id}/files/{number}")
def choose_columns(delivery: Held, number: int, choice: TableChoice) -> dict[str, str]:
    delivery.choose(_upload(delivery, number), choice)
    return go_to(f"/add/{delivery.id}")


@routes.post("/{id}/encoding")
def choose_encoding(delivery: Held, encoding: Annotated[str, Body(embed=True)]) -> dict[str, str]:
    delivery.choose_encoding(encoding)
    return go_to(f"/add/{delivery.id}")


@routes.post("/{id}/accept")
def accept(bench: Bench, delivery: Held) -> dict[str, str]:
    delivery.accept()
    discard(bench, delivery)
    return go_to("/parse" if delivery.documents else "/")


@routes.post("/{id}/discard")
def discard(bench: Bench, delivery: Held) -> dict[str, str]:
    bench.deliveries.pop(delivery.id, None)
    delivery.discard()
    return go_to("/")
