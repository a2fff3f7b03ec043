"""From pictures and text to results."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from nonet.arrays import Array
from nonet.formats import Found, read_text
from nonet.inputs import batch, sources
from nonet.inputs.options import Options, parse_pages
from nonet.inputs.text import answer_single, answer_text
from nonet.known import Known, parse_cells
from nonet.puzzle import Grid, Position, Variant
from nonet.result import Result, Status
from nonet.solver import Method, solve_line, solve_position

if TYPE_CHECKING:
    from PIL import Image

    from nonet.vision.picture import Picture

FILE = str, os.PathLike, bytes, bytearray, memoryview
type Photo = str | os.PathLike[str] | bytes | Image.Image | Array
type Puzzle = str | Position | Sequence[Sequence[int]] | Array
type Board = Result | Puzzle | Photo


def scan(
    source: Photo,
    *,
    variant: Variant | str = "classic",
    cells: Mapping[str, int | str] | None = None,
    givens: Puzzle | None = None,
    corners: Sequence[Sequence[float]] | None = None,
    pages: str | None = None,
) -> list[Result]:
    """Read and solve every grid in a file, a folder, a file's bytes, a PIL image or an RGB array.

    `cells`, such as `{"r4c5": 6}`, settles cells that were unsure. `givens` is the starting
    puzzle, for a board on which the player's digits look like the rest. `corners`, four (x, y) in
    pixels, point at a grid that was not found.
    """
    if corners is not None and np.shape(corners) != (4, 2):
        raise ValueError(f"expected four (x, y) corners, not the shape {np.shape(corners)}")
    known = Known(Variant(variant), parse_cells(cells or {}), _starting(givens), corners)
    options = Options(known, pages=() if pages is None else parse_pages(pages))
    if isinstance(source, FILE):
        return list(batch.results(batch.answer_all(_sources(source), options)))
    from nonet.inputs.pictures import answer_picture

    return answer_picture(lambda: _picture(source), options)


def scan_many(
    files: Iterable[str | os.PathLike[str] | bytes],
    *,
    variant: Variant | str = "classic",
    jobs: int | None = None,
    executor: Executor | None = None,
) -> Iterator[Result]:
    """Like `scan`, as a stream in the order of the files and folders. `jobs` are read at once."""
    if isinstance(files, FILE):
        raise TypeError(
            "expected a list of files or folders, not one: use scan, or put it in a list"
        )
    found = chain.from_iterable(map(_sources, files))
    options = Options(Known(Variant(variant)), jobs=jobs)
    return batch.results(batch.answer_all(found, options, executor))


def _sources(file: Any) -> Iterable[sources.Source]:
    if isinstance(file, str | os.PathLike):
        return sources.from_path(os.fspath(file))
    return [sources.from_stream(None, io.BytesIO(file))]


def solve(
    puzzle: Puzzle, variant: Variant | str = "classic", method: Method | str = "lanes"
) -> Result:
    """Solve one puzzle in any text form, or as 9x9 numbers. Text is never taken for a path."""
    if isinstance(puzzle, str):
        if variant == "classic" and method == "lanes" and (result := solve_line(puzzle)):
            return result
        return _only(puzzle, Options(Known(Variant(variant)), Method(method)))
    if isinstance(puzzle, Position):
        return solve_position(puzzle, variant, method)
    numbers = np.asarray(puzzle)
    if numbers.dtype.kind not in "iu":
        raise TypeError(
            f"expected text or 9x9 whole numbers, not {type(puzzle).__name__} of {numbers.dtype}"
        )
    if numbers.shape not in ((9, 9), (81,)):
        raise ValueError(f"expected 9x9 numbers, not the shape {numbers.shape}")
    if numbers.min() < 0 or numbers.max() > 9:
        return Result(Status.ERROR, message="a cell holds 1 to 9, or 0 for empty")
    return solve_position(Position(Grid.of(numbers.flat)), variant, method)


def result_of(
    board: Board, variant: Variant | str = "classic", givens: Puzzle | None = None
) -> Result:
    """The solved result of a puzzle, or of a picture's main grid. A string is never a path."""
    if isinstance(board, Result):
        if givens is not None:
            raise TypeError("a result has its givens already: pass `givens` to `scan` instead")
        return board
    if isinstance(board, str | Position | list | tuple) or np.shape(board) in ((9, 9), (81,)):  # type: ignore[arg-type]
        result = solve(board, variant)  # type: ignore[arg-type]
        if givens is None or not result.givens:
            return result
        options = Options(Known(Variant(variant), givens=_starting(givens)))
        return answer_single(Found(result.position, line=1), options)
    return scan(board, variant=variant, givens=givens)[0]  # type: ignore[arg-type]


def draw(source: Photo, results: Iterable[Result]) -> Image.Image:
    """The picture with its results' solutions or hints drawn in, and mistakes and doubts ringed."""
    from nonet.inputs.drawing import drawn
    from nonet.render import steps

    return drawn(_picture(source), list(results), steps.shapes)


def _picture(source: Any) -> Picture:
    from PIL import Image

    from nonet.vision.picture import Picture

    if isinstance(source, Image.Image):
        return Picture.from_image(source)
    if isinstance(source, np.ndarray):
        return Picture.from_array(source)
    if isinstance(source, str | os.PathLike):
        source = Path(source).read_bytes()
    if isinstance(source, bytes):
        return Picture.from_bytes(source)
    raise TypeError(f"expected a path, bytes, a PIL image or an array, not {type(source).__name__}")


def _only(text: str, options: Options) -> Result:
    first, *others = islice(batch.results(answer_text(read_text(text), None, options)), 2)
    if others and first.givens:
        return Result(
            Status.ERROR, message="this text holds more than one puzzle: use solve_many or scan"
        )
    return replace(first, line=None)


def _starting(givens: Puzzle | None) -> Grid | None:
    if givens is None:
        return None
    return solve(givens).position.givens
