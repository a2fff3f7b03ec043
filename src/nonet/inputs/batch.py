"""Many sources, answered in order. One bad source costs one record."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path
from threading import Event

from nonet.cores import usable_cores
from nonet.files import describe
from nonet.formats import read_stream, read_text
from nonet.inputs.options import Options
from nonet.inputs.sources import (
    MEDIA_SUFFIXES,
    PictureFile,
    Source,
    TextFile,
    Typed,
    Unopened,
    VideoFile,
)
from nonet.inputs.text import Run, answer_text
from nonet.inputs.work import Work, failure, in_order
from nonet.result import NO_GRID, Result, Status

type Answer = Result | Run
type Label = tuple[int, str | None]  # a source's number and name


def answer_all(
    sources: Iterable[Source], options: Options, executor: Executor | None = None
) -> Iterator[Answer]:
    """Pictures, pages and videos go to the executor; by default, to a thread for each core.

    Text is solved here, as it streams: that is faster than sending it anywhere.
    """
    jobs, portable, unwanted = options.jobs or usable_cores(), executor is not None, Event()
    with ExitStack() as stack:
        if executor is None and jobs > 1:
            executor = stack.enter_context(ThreadPoolExecutor(jobs, "nonet-reader"))
        stack.callback(unwanted.set)
        for is_media, run in groupby(sources, lambda s: isinstance(s, PictureFile | VideoFile)):
            if is_media:
                work = _work(run, options, portable, unwanted)
                opening = list(islice(work, 2))
                # A new thread would cost a lone picture a third of its time.
                helpers = executor if portable or len(opening) > 1 else None
                ahead = 3 * jobs if helpers else 0
                yield from _numbered(in_order(chain(opening, work), helpers, ahead))
            else:
                for source in run:
                    yield from _answer_here(source, options)


def _work(
    sources: Iterable[Source], options: Options, portable: bool, unwanted: Event
) -> Iterator[tuple[Label, Work]]:
    for number, source in enumerate(sources):
        label = number, source.name
        if isinstance(source, PictureFile):
            from nonet.inputs.pictures import work_on_picture

            for piece in work_on_picture(source.content, options, portable):
                yield label, piece
        elif isinstance(source, VideoFile):
            from nonet.inputs.video import answer_video

            try:
                video, signal = (source.loaded(), None) if portable else (source, unwanted)
                yield label, partial(answer_video, video, options, signal)
            except OSError as error:
                yield label, partial(failure, describe(error))


def _numbered(answers: Iterable[tuple[Label, list[Result]]]) -> Iterator[Result]:
    for (_, name), pieces in groupby(answers, lambda answer: answer[0]):
        index = 0
        for index, result in enumerate((r for _, piece in pieces for r in piece), 1):
            yield replace(result, source=name, index=index)
        if not index:
            yield Result(Status.NO_GRID, message=NO_GRID, source=name)


def _answer_here(source: Source, options: Options) -> Iterator[Answer]:
    if isinstance(source, TextFile):
        yield from _answer_text_file(source, options)
    elif isinstance(source, Typed):
        for result in results(answer_text(read_text(source.name), source.name, options)):
            yield replace(result, line=None)
    elif isinstance(source, Unopened):
        yield Result(Status.ERROR, message=source.cause, source=source.name)


def _answer_text_file(source: TextFile, options: Options) -> Iterator[Answer]:
    try:
        with source.stream as stream:
            answers = answer_text(read_stream(stream), source.name, options)
            if Path(source.name or "").suffix.lower() in MEDIA_SUFFIXES:
                opening = list(islice(answers, 20))
                if all(isinstance(a, Result) and a.status is Status.ERROR for a in opening):
                    message = "not a picture, PDF or video, despite its name"
                    yield Result(Status.ERROR, message=message, source=source.name)
                    return
                yield from opening
            yield from answers
    except OSError as error:
        yield Result(Status.ERROR, message=describe(error), source=source.name)


def results(answers: Iterable[Answer]) -> Iterator[Result]:
    """One result for each puzzle."""
    for found in answers:
        yield from found if isinstance(found, Run) else [found]
