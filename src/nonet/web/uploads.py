"""A request's body, read as a file. It is held in memory, and only until it is answered."""

import asyncio
import io
from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import islice
from threading import BoundedSemaphore
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from starlette.requests import ClientDisconnect

from nonet.inputs import batch, sources
from nonet.inputs.documents import count_pages
from nonet.inputs.options import Options
from nonet.known import Known
from nonet.result import Result, Status
from nonet.vision.picture import PictureError
from nonet.web import workers
from nonet.web.guards import MAX_TEXT_BYTES

MOST_UPLOADS = 32  # at once, which bounds the memory that they hold
MOST_PAGES = 50
MOST_GRIDS = 1000
UPLOAD_TIME_LIMIT = 120.0  # seconds

_places = BoundedSemaphore(MOST_UPLOADS)


async def _body(request: Request) -> AsyncIterator[bytes]:
    release = workers.take(_places)
    try:
        yield await _received(request)
    finally:
        release()


async def _received(request: Request) -> bytes:
    try:
        return await asyncio.wait_for(request.body(), UPLOAD_TIME_LIMIT)
    except TimeoutError, ClientDisconnect:
        raise HTTPException(408, "the upload stopped part way: send it again") from None


Upload = Annotated[bytes, Depends(_body)]


def read(content: bytes, known: Known) -> list[Result]:
    """Every grid in it. Text is only ever a puzzle: never a path, and never an address."""
    source = sources.from_stream(None, io.BytesIO(content))
    if isinstance(source, sources.PictureFile):
        with suppress(PictureError):  # reading it will say what is wrong
            if (pages := count_pages(content)) > MOST_PAGES:
                raise HTTPException(413, f"this has {pages} pages, and the limit is {MOST_PAGES}")
    elif isinstance(source, sources.TextFile) and len(content) > MAX_TEXT_BYTES:
        raise HTTPException(413, "this is not a picture or a PDF, and text is limited to 1 MB")
    elif isinstance(source, sources.VideoFile):
        # A short file can hold hours of frames, and would keep a worker for all of them.
        message = "this is a video: send a frame of it, or use the live camera"
        return [Result(Status.ERROR, message=message)]
    answers = batch.answer_all([source], Options(known, jobs=1))
    results = list(islice(batch.results(answers), MOST_GRIDS + 1))
    if len(results) > MOST_GRIDS:
        raise HTTPException(413, f"this holds over {MOST_GRIDS:,} puzzles, the limit")
    return results
