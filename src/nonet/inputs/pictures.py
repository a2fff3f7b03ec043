"""Results for pictures and documents. Importing this loads OpenCV and ONNX Runtime."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from nonet.inputs.documents import opened
from nonet.inputs.options import Options
from nonet.inputs.sources import PictureFile
from nonet.known import OtherPuzzleError
from nonet.result import Result, Status
from nonet.vision.picture import Picture, PictureError, limit_threads
from nonet.vision.reader import NO_GRID, read_picture

Loader = Callable[[], Picture]


def answer_picture(load: Loader, options: Options) -> list[Result]:
    try:
        results = read_picture(load(), options.known)
    except (PictureError, OtherPuzzleError) as error:
        results = [Result(Status.ERROR, message=str(error))]
    except MemoryError:
        results = [Result(Status.ERROR, message="not enough memory for this picture: shrink it")]
    return [options.counted(replace(result, index=n)) for n, result in enumerate(results, 1)]


def answer_picture_file(file: PictureFile, options: Options) -> Iterator[Result]:
    if options.jobs:
        limit_threads()
    for index, result in enumerate(_answer_file(file, options), 1):
        yield replace(result, source=file.name, index=index)


def _answer_file(file: PictureFile, options: Options) -> Iterator[Result]:
    try:
        with opened(file.content) as pages:
            if file.is_pdf or len(pages) > 1:
                yield from _answer_document(pages, options)
            else:
                yield from answer_picture(pages[0], options)
    except PictureError as error:
        yield Result(Status.ERROR, message=str(error))


def _answer_document(pages: Iterable[Loader], options: Options) -> Iterator[Result]:
    """Pages with no grid are passed over."""
    if options.known.cells or options.known.givens:
        raise PictureError("--set and --givens concern one grid: give a picture of it alone")
    found = False
    for number, load in enumerate(pages, 1):
        for result in _in_reading_order(answer_picture(load, options)):
            if result.status is not Status.NO_GRID:
                found = True
                yield replace(result, page=number)
    if not found:
        yield Result(Status.NO_GRID, message=NO_GRID)


def _in_reading_order(results: list[Result]) -> list[Result]:
    """Row by row. A grid joins a row if its centre is level with the row's highest grid."""
    lattices = {i: result.lattice for i, result in enumerate(results) if result.lattice}
    places, row_foot = {}, -float("inf")
    for i, lattice in sorted(lattices.items(), key=lambda pair: pair[1].corners[:, 1].min()):
        x, y = lattice.centre
        row_foot = lattice.corners[:, 1].max() if y > row_foot else row_foot
        places[i] = row_foot, x
    return [results[i] for i in sorted(places, key=places.__getitem__)] or results
