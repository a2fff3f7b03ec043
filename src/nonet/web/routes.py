"""The HTTP API. Each route is one call to the library, and answers with its record."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query
from fastapi.responses import JSONResponse, PlainTextResponse
from pydantic import BaseModel

from nonet import formats
from nonet.api import coaching
from nonet.known import Known
from nonet.puzzle import Variant
from nonet.result import Result
from nonet.web import uploads, workers
from nonet.web.boards import Board, CellName, Record, Subject, classic_only


class Refusal(BaseModel):
    detail: str


REFUSALS = {
    413: "Past a limit on size, pages or puzzles.",
    422: "A malformed board or parameter.",
    503: "The queue is full.",
    504: "Past the time limit.",
}
router = APIRouter(
    prefix="/api",
    responses={code: {"model": Refusal, "description": why} for code, why in REFUSALS.items()},
    generate_unique_id_function=lambda route: route.name,
)


def _taking(bodies: dict[str, Any]) -> dict[str, Any]:
    content = {kind: {"schema": schema} for kind, schema in bodies.items()}
    return {"requestBody": {"required": True, "content": content}}


_FILE = {"application/octet-stream": {"type": "string", "format": "binary"}}
_BOARD = Board.model_json_schema(ref_template="#/components/schemas/{model}")
del _BOARD["$defs"]  # the record brings them
FILE_OR_BOARD = _taking({"application/json": _BOARD} | _FILE)
_about_a_board = partial(router.post, response_model=Record, openapi_extra=FILE_OR_BOARD)


async def _record(work: Callable[[], Result]) -> JSONResponse:
    return JSONResponse((await workers.run(work)).record())


@router.post("/scan", response_model=list[Record], openapi_extra=_taking(_FILE))
async def scan(content: uploads.Upload, variant: Variant = Variant.CLASSIC) -> JSONResponse:
    """Read and solve every grid in a picture, a PDF or text."""
    results = await workers.run(uploads.read, content, Known(variant))
    return JSONResponse([result.record() for result in results])


@_about_a_board("/solve")
async def solve(subject: Subject) -> JSONResponse:
    """The solution, and any mistakes."""
    return await _record(subject)


@_about_a_board("/check")
async def check(
    subject: Subject, variant: Variant = Variant.CLASSIC, cell: CellName | None = None
) -> JSONResponse:
    """The `mistakes`, in one `cell` or in all, and the cells `remaining`. No digit is revealed."""
    return await _record(lambda: coaching.check(subject(), variant=variant, cell=cell))


@_about_a_board("/hint", dependencies=[Depends(classic_only)])
async def hint(subject: Subject, depth: Annotated[int, Query(ge=1, le=3)] = 3) -> JSONResponse:
    """The next `steps`. Depth 1 says where to look, 2 names the technique, and 3 tells all."""
    return await _record(lambda: coaching.hint(subject(), depth=depth))


@_about_a_board("/rate", dependencies=[Depends(classic_only)])
async def rate(subject: Subject) -> JSONResponse:
    """The `rating`, `level` and `techniques`."""
    return await _record(lambda: coaching.rate(subject()))


@router.post("/export", response_class=PlainTextResponse, openapi_extra=FILE_OR_BOARD)
async def export(
    subject: Subject, format: formats.Format = formats.Format.LINE
) -> PlainTextResponse:
    """The position as text or a link. The header `Nonet-Status` says if it can be trusted."""
    result = await workers.run(subject)
    if result.givens is None:
        raise HTTPException(422, result.message)
    return PlainTextResponse(result.export(format) + "\n", headers={"Nonet-Status": result.status})
