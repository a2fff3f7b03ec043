"""Many puzzles at once, on many cores."""

import operator
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum
from functools import cache, partial
from typing import Any, NamedTuple

from numpy.typing import NDArray

from nonet.cores import usable_cores
from nonet.puzzle import Variant
from nonet.solver.arrays import Batch, Puzzles, as_puzzles

_LARGEST_SHARE = 1 << 15  # the lanes number their puzzles in 16 bits


class Method(StrEnum):
    LANES = "lanes"
    DLX = "dlx"


class Engine(NamedTuple):
    solve: Callable[[Puzzles, int, Batch], Iterator[None]]  # yields every few milliseconds
    smallest_share: int  # fewer puzzles than this are not worth another thread


def solve_many(
    puzzles: NDArray[Any] | Iterable[str] | Iterable[Sequence[int]],
    *,
    threads: int | None = None,
    limit: int = 2,
    variant: Variant | str = Variant.CLASSIC,
    method: Method | str = Method.LANES,
) -> Batch:
    """Count each puzzle's solutions up to `limit`, and give the solution where the count is 1.

    `puzzles` is an (n, 81) array of integers with 0 for empty, or strings of 81 characters with
    any of `0 . X * _ -` or a space for empty. A malformed puzzle counts -1. With `limit=1` a count
    of 1 means "at least one". Variants are always solved by dancing links.
    """
    limit = min(_positive("limit", limit), sys.maxsize)
    threads = None if threads is None else _positive("threads", threads)
    return run(engine_for(variant, method), as_puzzles(puzzles), limit, threads)


@cache
def engine_for(variant: Variant | str, method: Method | str, give_up: bool = False) -> Engine:
    """The solver for the job, imported only now. For `give_up`, see `sudoku_cover.solve`."""
    if (Variant(variant), Method(method)) == (Variant.CLASSIC, Method.LANES):
        from nonet.solver.lanes import engine

        return Engine(engine.solve, smallest_share=128)
    from nonet.solver import sudoku_cover

    return Engine(partial(sudoku_cover.solve, Variant(variant), give_up), smallest_share=8)


def run(engine: Engine, puzzles: Puzzles, limit: int, threads: int | None) -> Batch:
    """Share the puzzles out. The calling thread works too, so it is awake to see Ctrl-C."""
    answers = Batch.unfilled(len(puzzles))
    if len(puzzles) < 2 * engine.smallest_share:
        deque(engine.solve(puzzles, limit, answers), maxlen=0)
        return answers

    threads = threads or usable_cores()
    shares = list(_shares(len(puzzles), threads, engine.smallest_share))
    unclaimed = iter(shares)
    abandoned = False

    def work() -> None:
        for share in unclaimed:
            part = Batch(answers.counts[share], answers.solutions[share])
            if abandoned or any(abandoned for _ in engine.solve(puzzles[share], limit, part)):
                return

    try:
        pool = _pool(os.getpid())
        others = [pool.submit(work) for _ in range(min(threads, len(shares)) - 1)]
        work()
        for other in others:
            if not other.cancel():
                other.result()
    finally:
        abandoned = True
    return answers


def _shares(size: int, threads: int, smallest: int) -> Iterator[slice]:
    """Ever smaller slices, so that the threads finish together."""
    start = 0
    while start < size:
        fair = size if threads == 1 else (size - start) // (2 * threads)
        end = start + min(max(fair, smallest), _LARGEST_SHARE)
        yield slice(start, end)
        start = end


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """Threads start as they are needed. They do not survive a fork, so each process has its own."""
    return ThreadPoolExecutor(max_workers=1024, thread_name_prefix="nonet-solver")


def _positive(name: str, number: int) -> int:
    if operator.index(number) < 1:
        raise ValueError(f"{name} must be at least 1, not {number}")
    return int(number)
