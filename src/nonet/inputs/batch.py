"""Many sources, answered in order. One bad source costs one record."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from nonet.files import describe
from nonet.formats import read_stream, read_text
from nonet.inputs.options import Options
from nonet.inputs.sources import PICTURE_SUFFIXES, PictureFile, Source, TextFile, Typed
from nonet.inputs.text import Run, answer_text
from nonet.result import Result, Status
from nonet.solver.batch import usable_cores

Answer = Result | Run


def answer_all(sources: Iterable[Source], options: Options) -> Iterator[Answer]:
    """Pictures are read a few ahead, on threads: decoding and the networks release the GIL."""
    jobs, sources = options.jobs or usable_cores(), iter(sources)
    first = list(islice(sources, 2 if jobs > 1 else 1))
    if len(first) < 2:
        for source in chain(first, sources):
            yield from answer(source, options)
        return
    pool = ThreadPoolExecutor(jobs, "nonet-reader")
    waiting: deque[Future[list[Answer]]] = deque()

    def collect(leaving: int) -> Iterator[Answer]:
        while len(waiting) > leaving:
            yield from waiting.popleft().result()

    try:
        for source in chain(first, sources):
            if isinstance(source, PictureFile):
                waiting.append(pool.submit(list, answer(source, options)))
                yield from collect(leaving=2 * jobs)
            else:  # text streams, so it waits its turn here
                yield from collect(leaving=0)
                yield from answer(source, options)
        yield from collect(leaving=0)
    finally:
        pool.shutdown(cancel_futures=True)


def answer(source: Source, options: Options) -> Iterator[Answer]:
    if isinstance(source, PictureFile):
        from nonet.inputs.pictures import answer_picture_file

        yield from answer_picture_file(source, options)
    elif isinstance(source, TextFile):
        yield from _answer_text_file(source, options)
    elif isinstance(source, Typed):
        for result in results(answer_text(read_text(source.name), source.name, options)):
            yield replace(result, line=None)
    else:
        yield Result(Status.ERROR, message=source.cause, source=source.name)


def _answer_text_file(source: TextFile, options: Options) -> Iterator[Answer]:
    misnamed = Path(source.name or "").suffix.lower() in PICTURE_SUFFIXES
    try:
        with source.stream as stream:
            for found in answer_text(read_stream(stream), source.name, options):
                if misnamed and isinstance(found, Result) and found.status is Status.ERROR:
                    found.message = "not a picture or PDF, despite its name"
                    yield found
                    return
                misnamed = False
                yield found
    except OSError as error:
        yield Result(Status.ERROR, message=describe(error), source=source.name)


def results(answers: Iterable[Answer]) -> Iterator[Result]:
    """One result for each puzzle."""
    for found in answers:
        yield from found if isinstance(found, Run) else [found]
