"""Results for pictures and documents. Importing this loads OpenCV and ONNX Runtime."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from nonet.inputs.documents import Document, open_document
from nonet.inputs.options import Options
from nonet.inputs.work import Local, Task, Work, failure
from nonet.known import OtherPuzzleError
from nonet.result import Result, Status
from nonet.vision.picture import Picture, PictureError, limit_threads
from nonet.vision.reader import read_picture

type Loader = Callable[[], Picture]
MOST_PAGES = 10_000
CUT_SHORT = "the file is damaged or cut short: any later pages are lost"


def answer_picture(load: Loader, options: Options) -> list[Result]:
    if options.jobs:
        limit_threads()
    try:
        results = read_picture(load(), options.known)
    except (PictureError, OtherPuzzleError) as error:
        results = failure(str(error))
    except MemoryError:
        results = failure("not enough memory for this picture: shrink it")
    return [options.counted(replace(result, index=n)) for n, result in enumerate(results, 1)]


def work_on_picture(content: bytes, options: Options, portable: bool) -> Iterator[Work]:
    """A task for each page. A `portable` one holds all that it needs, for another process."""
    try:
        document = open_document(content)
    except PictureError as error:
        yield partial(failure, str(error))
        return
    if document is None:
        yield partial(answer_picture, partial(Picture.from_bytes, content), options)
        return
    yield from _page_tasks(document, options, portable)
    yield Local(partial(_close, document))


def _page_tasks(document: Document, options: Options, portable: bool) -> Iterator[Task]:
    pages, known = options.pages_among(document.count), options.known
    if not pages and options.pages:
        yield partial(failure, f"none of those pages is here: the last is {document.count}")
    elif len(pages) > MOST_PAGES:
        yield partial(failure, f"it has over {MOST_PAGES:,} pages: choose some with --pages")
    elif len(pages) > 1 and (known.cells or known.givens or known.corners is not None):
        yield partial(failure, "--set and --givens concern one grid: choose its page with --pages")
    else:
        for page in pages:
            load: Loader = partial(document.page, page - 1)
            yield partial(_answer_page, _loaded(load) if portable else load, page, options)


def _loaded(load: Loader) -> Loader:
    try:
        return partial(Picture.from_array, load().colour())
    except PictureError as error:
        return partial(_fail, error)


def _fail(error: PictureError) -> Picture:
    raise error


def _answer_page(load: Loader, page: int, options: Options) -> list[Result]:
    """Pages with no grid are passed over."""
    results = _in_reading_order(answer_picture(load, options))
    return [replace(r, page=page) for r in results if r.status is not Status.NO_GRID]


def _close(document: Document) -> list[Result]:
    document.close()
    return [] if document.whole else failure(CUT_SHORT)


def _in_reading_order(results: list[Result]) -> list[Result]:
    """Row by row. A grid joins a row if its centre is level with the row's highest grid."""
    lattices = {i: result.lattice for i, result in enumerate(results) if result.lattice}
    places, row_foot = {}, -float("inf")
    for i, lattice in sorted(lattices.items(), key=lambda pair: pair[1].corners[:, 1].min()):
        x, y = lattice.centre
        row_foot = lattice.corners[:, 1].max() if y > row_foot else row_foot
        places[i] = row_foot, x
    return [results[i] for i in sorted(places, key=places.__getitem__)] or results
