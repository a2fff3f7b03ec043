"""What the page needs beyond the API: records with their pictures, drawings and plain wording."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import JSONResponse, Response
from pydantic import Field

from nonet import formats
from nonet.api import coaching, viewing
from nonet.arrays import Array
from nonet.inputs.documents import load_page, open_document
from nonet.inputs.options import Options
from nonet.inputs.pictures import answer_picture
from nonet.known import Known
from nonet.puzzle import Variant
from nonet.render import steps
from nonet.render.board import annotations
from nonet.render.shapes import Frame, Ink, Shape
from nonet.render.svg import svg
from nonet.result import Result
from nonet.vision.picture import Picture, PictureError
from nonet.web import uploads, workers
from nonet.web.boards import Subject, classic_only

type Json = dict[str, Any]
Pixel = Annotated[float, Field(ge=0, le=1e6)]

CELLS_ONLY = Frame(0, 0, 9, 9)

router = APIRouter(prefix="/app", include_in_schema=False)


def drawing(shapes: Iterable[Shape]) -> str:
    return svg(shapes, CELLS_ONLY, pitch=80, paper=False, themed=True)


def nodes(result: Result) -> list[list[list[float]]] | None:
    return result.lattice.nodes.astype(float).round(2).tolist() if result.lattice else None


def shown(result: Result) -> Json:
    """Its record and its lattice, with no advice about options of the command line."""
    message = re.sub(r"--variant (\w+)", r"\1 rules", result.message or "")
    return result.record() | {
        "message": re.sub(r"[;:] [^;:]*--(set|givens|pages).*", "", message),
        "lattice": nodes(result),
    }


def sight(results: Sequence[Result], picture: Picture | None, page: int | None = None) -> Json:
    """The grids with no spoiler; and one page's picture, with each of its grids flattened."""
    grids = [shown(result.unspoiled()) | {"confidence": result.confidence} for result in results]
    if picture is None:
        return {"grids": grids, "photo": None}
    for grid, result in zip(grids, results, strict=True):
        if result.lattice and result.page == page:
            grid["flat"] = _embedded(viewing.flattened(picture, result.lattice))
    size = {"width": picture.width, "height": picture.height}
    return {"grids": grids, "photo": {"url": _embedded(viewing.preview(picture)), **size}}


def _embedded(pixels: Array) -> str:
    return "data:image/jpeg;base64," + b64encode(viewing.jpeg(pixels)).decode()


@router.post("/look")
async def look(content: uploads.Upload, variant: Variant = Variant.CLASSIC) -> JSONResponse:
    """Every grid in a file, and the first page that has one."""

    return JSONResponse(await workers.run(first_sight, content, Known(variant)))


def first_sight(content: bytes, known: Known) -> Json:
    with suppress(PictureError):  # it is text, or its record will say what is wrong
        if (document := open_document(content)) is None:
            return _sight_of(Picture.from_bytes(content), known)  # one decoding serves for all
        document.close()
    results = uploads.read(content, known)
    page = next((result.page for result in results if result.givens), None)
    with suppress(PictureError):
        return sight(results, load_page(content, page), page)
    return sight(results, None)


def _sight_of(picture: Picture, known: Known) -> Json:
    return sight(answer_picture(lambda: picture, Options(known)), picture)


@router.post("/look-again")
async def look_again(
    content: uploads.Upload,
    page: Annotated[int | None, Query(ge=1)] = None,
    corner: Annotated[list[Pixel] | None, Query(min_length=8, max_length=8)] = None,
    variant: Variant = Variant.CLASSIC,
) -> JSONResponse:
    """One page of a file, or the grid at four corners of it. The server kept nothing."""
    corners = list(zip(corner[::2], corner[1::2], strict=True)) if corner else None

    def work() -> Json:
        try:
            known, picture = Known(variant, corners=corners), load_page(content, page)
        except ValueError as error:
            raise HTTPException(422, str(error)) from None
        return _sight_of(picture, known)

    return JSONResponse(await workers.run(work))


@router.post("/ask/{question}")
async def ask(
    question: Literal["read", "check", "hint", "solve", "rate"],
    subject: Subject,
    variant: Variant = Variant.CLASSIC,
    depth: Annotated[int, Query(ge=1, le=3)] = 3,
) -> Json:
    """The answer, and a drawing of it to lay over the grid."""
    if question in ("hint", "rate"):
        classic_only(variant)

    def work() -> Json:
        board = subject()
        answers: dict[str, Callable[[], Result]] = {
            "read": board.unspoiled,
            "solve": lambda: board,
            "check": lambda: coaching.check(board, variant=variant),
            "hint": lambda: coaching.hint(board, depth=depth),
            "rate": lambda: coaching.rate(board),
        }
        result = answers[question]()
        if not board.solution or question in ("read", "rate"):
            return shown(result)
        draw = steps.shapes if question == "hint" else annotations
        # The board has marked the doubtful cells already.
        return shown(result) | {"drawing": drawing(draw(replace(result, uncertain=())))}

    return await workers.run(work)


@router.post("/exports")
async def exports(subject: Subject) -> list[Json]:
    def work() -> list[Json]:
        if (result := subject()).givens is None:
            raise HTTPException(422, result.message)
        return [
            {
                "format": format,
                "text": result.export(format),
                "dropped": formats.dropped(result.position, format),
            }
            for format in formats.Format
        ]

    return await workers.run(work)


@router.get("/inks.css")
async def inks() -> Response:
    """The renderer's colours, so that the board matches what is drawn over it."""
    light, dark = (
        "".join(f"--ink-{ink}:#{bytes(ink.colour(dark)).hex()};" for ink in Ink)
        for dark in (False, True)
    )
    sheet = f":root{{{light}}} @media (prefers-color-scheme: dark){{:root{{{dark}}}}}"
    return Response(sheet, media_type="text/css")
