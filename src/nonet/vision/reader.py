"""The whole reader."""

from dataclasses import replace
from functools import cache

import numpy as np

from nonet.known import Known
from nonet.puzzle import FEWEST_GIVENS, cell_name
from nonet.result import Result, Status
from nonet.vision.cells import Reading, read_cells, read_closely, read_marks
from nonet.vision.decode import SURE, decode
from nonet.vision.fitting import Fit
from nonet.vision.locate import locate
from nonet.vision.picture import Picture
from nonet.vision.views import HIDDEN

NO_GRID = "no 9x9 Sudoku found: show the whole grid, sharp and fairly straight on"
MOST_HIDDEN = 12  # cells; a grid with more is a neighbour that the picture only grazes


def read_picture(picture: Picture, known: Known | None = None) -> list[Result]:
    """Every Sudoku in the picture, the main one first.

    Known givens concern that one; known cells, the first grid that is unsure, if any is.
    """
    known = known or Known()
    readings = sorted(_readings(picture), key=lambda reading: -_prominence(picture, reading))
    results = [_conclude(picture, reading, Known(known.variant)) for reading in readings]
    if results and (known.cells or known.givens):
        unsure = [result.status is Status.UNSURE for result in results]
        i = unsure.index(True) if any(unsure) and not known.givens else 0
        results[i] = _conclude(picture, readings[i], known)
    return results or [Result(Status.NO_GRID, message=NO_GRID)]


def _readings(picture: Picture) -> list[Reading]:
    @cache
    def read(found: Fit) -> Reading:
        return replace(read_cells(picture, found.lattice), steady=found.steady)

    readings: list[Reading] = []
    for fits in locate(picture):
        readings = [read(f) for f in fits if _is_sudoku(read(f), f.convincing)]
        if whole := [r for r in readings if r.content[:, HIDDEN].sum() <= MOST_HIDDEN]:
            return whole
    return readings


def _is_sudoku(reading: Reading, convincing: bool) -> bool:
    """Doubtful lines need a clear board to vouch for them; good lines, more than clue numbers."""
    sure = reading.content[:, :HIDDEN].max(1) > SURE
    digits = (sure & (reading.digits > 0)).sum()
    return bool(digits >= 10 if convincing else digits >= FEWEST_GIVENS and sure.sum() >= 72)


def _prominence(picture: Picture, reading: Reading) -> float:
    """Photographers make their puzzle large and central; a full grid is yesterday's answer."""
    off_centre = np.abs(reading.lattice.centre / (picture.width, picture.height) - 0.5).max()
    printed = (1 - reading.content[:, 0]) @ (1 - reading.written)
    return float(reading.lattice.pitch * (1 - off_centre) * (0.6 if printed > 75 else 1))


def _conclude(picture: Picture, reading: Reading, known: Known) -> Result:
    lattice = reading.lattice
    result = decode(reading.knowing(known), known.variant) if reading.is_clear else None
    if result is None or result.status is not Status.SOLVED or result.mistakes:
        reading = read_closely(picture, reading)
        result = decode(reading.knowing(known), known.variant)
    empty = np.frombuffer(result.position.grid.digits, np.uint8) == 0
    empty[list(known.cells)] = False
    marks = read_marks(picture, lattice, np.flatnonzero(empty & (reading.marked > 0.5)))
    return replace(result, marks={cell_name(c): held for c, held in marks.items()}, lattice=lattice)
