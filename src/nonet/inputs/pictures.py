"""Results for pictures. Importing this loads OpenCV and ONNX Runtime."""

from collections.abc import Callable
from dataclasses import replace

from nonet.inputs.options import Options
from nonet.known import OtherPuzzleError
from nonet.result import Result, Status
from nonet.vision.picture import Picture, PictureError, limit_threads
from nonet.vision.reader import read_picture


def answer_picture(load: Callable[[], Picture], options: Options) -> list[Result]:
    try:
        results = read_picture(load(), options.known)
    except (PictureError, OtherPuzzleError) as error:
        results = [Result(Status.ERROR, message=str(error))]
    except MemoryError:
        results = [Result(Status.ERROR, message="not enough memory for this picture: shrink it")]
    return [options.counted(replace(result, index=n)) for n, result in enumerate(results, 1)]


def answer_picture_file(content: bytes, source: str | None, options: Options) -> list[Result]:
    if options.jobs:
        limit_threads()
    try:
        pages = Picture.pages(content)
    except PictureError as error:
        return [Result(Status.ERROR, message=str(error), source=source)]
    results = [
        replace(result, page=number if len(pages) > 1 else None)
        for number, load in enumerate(pages, 1)
        for result in answer_picture(load, options)
    ]
    results = [result for result in results if result.status is not Status.NO_GRID] or results[:1]
    return [replace(result, source=source, index=n) for n, result in enumerate(results, 1)]
