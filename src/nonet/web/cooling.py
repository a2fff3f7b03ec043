"""Annealing over HTTP, and the run that the cooling page plays."""

from base64 import b64encode
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Depends, Query
from fastapi.responses import JSONResponse

from nonet.annealing.settings import Network, Order
from nonet.api import annealing
from nonet.arrays import Array
from nonet.puzzle import Variant
from nonet.web import workers
from nonet.web.boards import Record, Subject
from nonet.web.routes import FILE_OR_BOARD
from nonet.web.views import shown

MOST_SECONDS = 5

router = APIRouter()


def _choices(
    network: Network = Network.IMPROVED,
    order: Order | None = None,
    seed: Annotated[int, Query(ge=0, lt=2**53)] = 0,
    seconds: Annotated[float, Query(ge=0, le=MOST_SECONDS)] = 1,
    runs: Annotated[int | None, Query(ge=1, lt=2**53)] = None,
    variant: Variant = Variant.CLASSIC,
) -> dict[str, Any]:
    return dict(  # noqa: C408
        network=network, order=order, seed=seed, seconds=seconds, runs=runs, variant=variant
    )


Choices = Annotated[dict[str, Any], Depends(_choices)]


@router.post(
    "/api/anneal", response_model=Record, operation_id="anneal", openapi_extra=FILE_OR_BOARD
)
async def anneal(subject: Subject, choices: Choices) -> JSONResponse:
    """`settled` with a solution that may not be the only one, or `stuck` with what is `broken`."""
    result = await workers.run(lambda: annealing.anneal(subject(), **choices))
    return JSONResponse(result.record())


@router.post("/app/cooling", include_in_schema=False)
async def cooling(subject: Subject, choices: Choices) -> JSONResponse:
    """The record, and the film of its run."""

    def work() -> dict[str, Any]:
        result = annealing.anneal(subject(), **choices)
        if not result.moment:
            return shown(result)
        film = result.film()
        sure, pencilled = film.pencilled()
        return shown(result) | {
            "film": {
                "curves": film.curves(),
                "reported": film.reported,
                "outlook": film.outlook,
                "neurons": np.flatnonzero(film.candidates).tolist(),
                # A byte for each frame and neuron, or for each frame and cell.
                "activity": _bytes((255 * film.boards[:, film.candidates]).round()),
                "pencilled": _bytes((pencilled + 2 * sure)[:, film.candidates]),
                "clashing": _bytes(film.clashing()),
            }
        }

    return JSONResponse(await workers.run(work))


def _bytes(numbers: Array) -> str:
    return b64encode(numbers.astype(np.uint8).tobytes()).decode()
