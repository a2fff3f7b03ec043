"""Pieces of work, run on any executor and answered in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from typing import NamedTuple

from nonet.result import Result, Status

type Task = Callable[[], list[Result]]  # it may run in any thread, process or machine


class Local(NamedTuple):
    """Work for the calling thread, once all before it is answered."""

    run: Task


type Work = Task | Local


def failure(message: str) -> list[Result]:
    return [Result(Status.ERROR, message=message)]


def in_order[Label](
    work: Iterable[tuple[Label, Work]], executor: Executor | None, ahead: int
) -> Iterator[tuple[Label, list[Result]]]:
    """Only `ahead` pieces are under way at once, so memory does not grow with the batch."""
    waiting: deque[tuple[Label, Future[list[Result]] | Task]] = deque()
    try:
        for label, piece in work:
            if isinstance(piece, Local):
                waiting.append((label, piece.run))
            else:
                waiting.append((label, executor.submit(piece) if executor else piece))
            while len(waiting) > ahead:
                yield _finished(*waiting.popleft())
        while waiting:
            yield _finished(*waiting.popleft())
    finally:
        for _, unwanted in waiting:
            if isinstance(unwanted, Future):
                unwanted.cancel()


def _finished[Label](
    label: Label, piece: Future[list[Result]] | Task
) -> tuple[Label, list[Result]]:
    try:
        return label, piece.result() if isinstance(piece, Future) else piece()
    except Exception as error:  # a lost worker, or a fault of ours, must not cost the whole batch
        return label, failure(f"reading it failed: {type(error).__name__}: {error}")
