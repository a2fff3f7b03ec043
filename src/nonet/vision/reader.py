"""The whole reader."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from nonet.known import Known
from nonet.puzzle import FEWEST_GIVENS, cell_name
from nonet.result import NO_GRID, Result, Status
from nonet.vision.blas import one_blas_thread
from nonet.vision.cells import Reading, read_cells, read_closely, read_marks
from nonet.vision.decode import SURE, decode
from nonet.vision.fitting import Fit, fit, marked_lattice
from nonet.vision.locate import locate
from nonet.vision.picture import Picture
from nonet.vision.views import HIDDEN

MOST_HIDDEN = 12  # cells; a grid with more is a neighbour that the picture only grazes


@one_blas_thread()
def read_picture(picture: Picture, known: Known | None = None) -> list[Result]:
    """Every Sudoku in the picture, the main one first.

    Known givens concern that one; known cells, the first grid that is unsure, if any is.
    """
    known = known or Known()
    readings = _find(picture) if known.corners is None else _at(picture, known.corners)
    if not readings:
        return [Result(Status.NO_GRID, message=NO_GRID)]
    if known.givens or len(readings) == 1:
        others = [_conclude(picture, reading, Known(known.variant)) for reading in readings[1:]]
        return [_conclude(picture, readings[0], known), *others]
    results = [_conclude(picture, reading, Known(known.variant)) for reading in readings]
    if known.cells:
        i = next((i for i, result in enumerate(results) if result.status is Status.UNSURE), 0)
        results[i] = _conclude(picture, readings[i], known)
    return results


def _find(picture: Picture) -> list[Reading]:
    """A first reading of each grid, the main one first."""
    return sorted(_readings(picture), key=lambda reading: -prominence(picture, reading))


def _at(picture: Picture, corners: Sequence[Sequence[float]]) -> list[Reading]:
    """The grid that the user points at. Where its lines are not recognised, the corners stand."""
    guess = marked_lattice(picture, corners)
    found = fit(picture, guess)
    if found and found.score > 0.5 and guess.contains(found.lattice.centre):
        return [replace(read_cells(picture, found.lattice), steady=found.steady)]
    return [replace(read_cells(picture, guess), steady=False)]


def _readings(picture: Picture) -> list[Reading]:
    @cache
    def read(found: Fit) -> Reading:
        return replace(read_cells(picture, found.lattice), steady=found.steady)

    readings: list[Reading] = []
    for fits in locate(picture):
        readings = [read(f) for f in fits if is_sudoku(read(f), f.convincing)]
        if whole := [r for r in readings if r.content[:, HIDDEN].sum() <= MOST_HIDDEN]:
            return whole
    return readings


def is_sudoku(reading: Reading, convincing: bool) -> bool:
    """Doubtful lines need a clear board to vouch for them; good lines, more than clue numbers."""
    sure = reading.content[:, :HIDDEN].max(1) > SURE
    digits = (sure & (reading.digits > 0)).sum()
    return bool(digits >= 10 if convincing else digits >= FEWEST_GIVENS and sure.sum() >= 72)


def prominence(picture: Picture, reading: Reading) -> float:
    """Photographers make their puzzle large and central; a full grid is yesterday's answer."""
    off_centre = np.abs(reading.lattice.centre / (picture.width, picture.height) - 0.5).max()
    printed = (1 - reading.content[:, 0]) @ (1 - reading.written)
    return float(reading.lattice.pitch * (1 - off_centre) * (0.6 if printed > 75 else 1))


def _conclude(picture: Picture, reading: Reading, known: Known) -> Result:
    result = decode(reading.knowing(known), known.variant) if reading.is_clear else None
    if result is None or result.status is not Status.SOLVED or result.mistakes:
        reading = read_closely(picture, reading)
        result = decode(reading.knowing(known), known.variant)
    return completed(result, picture, reading, known)


def completed(result: Result, picture: Picture, reading: Reading, known: Known) -> Result:
    """The verdict with its pencil marks, its place in the picture and each cell's confidence."""
    lattice = reading.lattice
    empty = np.array([digit == "." for digit in result.position.grid])
    empty[list(known.cells)] = False
    marks = read_marks(picture, lattice, np.flatnonzero(empty & (reading.marked > 0.5)))
    return replace(
        result,
        marks={cell_name(cell): held for cell, held in marks.items()},
        lattice=lattice,
        confidence=reading.confidence_in(result.position.grid),
    )
