"""Slow work, off the event loop: a thread for each core, a bounded queue and a time limit."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import BoundedSemaphore

from fastapi import HTTPException

from nonet.cores import usable_cores

MOST_JOBS = 64  # running or waiting
TIME_LIMIT = 30.0  # seconds, waiting included

_pool = ThreadPoolExecutor(usable_cores(), "nonet-web")
_places = BoundedSemaphore(MOST_JOBS)


def take(places: BoundedSemaphore, cause: str = "nonet is busy") -> Callable[[], None]:
    """Take a place at once, or refuse with a 503. Calling the result gives it back."""
    if not places.acquire(blocking=False):
        raise HTTPException(503, f"{cause}: try again in a moment", {"Retry-After": "1"})
    return places.release


async def run[**Arguments, Returned](
    work: Callable[Arguments, Returned], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Returned:
    """The result of `work`, or an HTTPException: 503 if the queue is full, 504 if it is late."""
    release = take(_places)
    job = _pool.submit(work, *args, **kwargs)
    # A thread cannot be stopped, so a late job keeps its place until it really ends.
    job.add_done_callback(lambda _: release())
    try:
        return await asyncio.wait_for(asyncio.wrap_future(job), TIME_LIMIT)
    except TimeoutError:
        raise HTTPException(504, f"this took over {TIME_LIMIT:g} seconds, the limit") from None
