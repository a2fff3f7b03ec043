"""How many cores there are, and one function spread over them, in order, once that pays."""

import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from itertools import islice

WORTH_IT = 0.5  # seconds of work here, about what it takes to start a worker
TRIFLE = 0.001  # seconds: quicker work costs more to send than to do
PIECE = 0.05  # seconds of work sent at a time
LARGEST_PIECE = 256


def usable_cores() -> int:
    return os.process_cpu_count() or 1


def spread[Item, Answer](
    function: Callable[[Item], Answer], items: Iterable[Item], jobs: int | None
) -> Iterator[Answer]:
    """Workers are processes: outside its compiled parts, a search holds the GIL."""
    items, jobs, spent = iter(items), jobs or usable_cores(), 0.0
    for item in items:
        (answer,), seconds = _timed(function, [item])
        yield answer
        if seconds > TRIFLE:
            spent += min(seconds, WORTH_IT / 16)  # a very slow call may only be compiling
        if jobs > 1 and spent > WORTH_IT:
            yield from _in_workers(function, items, jobs)


def _in_workers[Item, Answer](
    function: Callable[[Item], Answer], items: Iterator[Item], jobs: int
) -> Iterator[Answer]:
    from multiprocessing import get_context

    ignore_interrupts = signal.SIGINT, signal.SIG_IGN  # this process answers for them
    pool = futures.ProcessPoolExecutor(jobs, get_context("spawn"), signal.signal, ignore_interrupts)
    waiting: deque[futures.Future[tuple[list[Answer], float]]] = deque()
    size = 1
    try:
        while True:
            while len(waiting) < 3 * jobs and (piece := list(islice(items, size))):
                waiting.append(pool.submit(_timed, function, piece))
            if not waiting:
                return
            answers, seconds = waiting.popleft().result()
            fitting = int(PIECE * len(answers) / max(seconds, 1e-6))
            size = max(1, min(fitting, 2 * size, LARGEST_PIECE))
            yield from answers
    finally:
        pool.shutdown(cancel_futures=True)


def _timed[Item, Answer](
    function: Callable[[Item], Answer], items: list[Item]
) -> tuple[list[Answer], float]:
    start = time.perf_counter()
    return list(map(function, items)), time.perf_counter() - start
