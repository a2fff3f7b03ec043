"""Slow work, off the event loop: a thread for each core, a bounded queue and a time limit."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import BoundedSemaphore
from typing import ParamSpec, TypeVar

from fastapi import HTTPException

from nonet.solver.batch import usable_cores

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

MOST_JOBS = 64  # running or waiting
TIME_LIMIT = 30.0  # seconds, waiting included

_pool = ThreadPoolExecutor(usable_cores(), "nonet-web")
_places = BoundedSemaphore(MOST_JOBS)


def busy() -> HTTPException:
    return HTTPException(503, "nonet is busy: try again in a moment", {"Retry-After": "1"})


async def run(
    work: Callable[Arguments, Returned], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Returned:
    """The result of `work`, or an HTTPException: 503 if the queue is full, 504 if it is late."""
    if not _places.acquire(blocking=False):
        raise busy()
    job = _pool.submit(work, *args, **kwargs)
    # A thread cannot be stopped, so a late job keeps its place until it really ends.
    job.add_done_callback(lambda _: _places.release())
    try:
        return await asyncio.wait_for(asyncio.wrap_future(job), TIME_LIMIT)
    except TimeoutError:
        raise HTTPException(504, f"this took over {TIME_LIMIT:g} seconds, the limit") from None
