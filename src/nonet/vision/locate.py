"""Every grid in a picture."""

from collections.abc import Iterator
from itertools import islice

import cv2

from nonet.lattice import Lattice
from nonet.vision.finder import Window, find, tiles
from nonet.vision.fitting import Fit, fit, flat_lattice
from nonet.vision.picture import Picture

WORTH_READING = 0.3  # when nothing is convincing, the cells may still prove to be a Sudoku
SMALL = 1 / 40  # a cell's share of the picture: where one grid is this small, others may be missed


def _searches(picture: Picture) -> Iterator[list[Window]]:
    """The whole picture; then from further back; then closer and closer."""
    whole = Window(0, 0, picture.width, picture.height)
    yield [whole]
    yield [whole._replace(side=170), *tiles(picture, 0.5)]
    if max(picture.width, picture.height) > 1000:
        yield tiles(picture, 0.22)


def locate(picture: Picture, widely: bool = True) -> Iterator[list[Fit]]:
    """The convincing grids after each ever wider search; last, the doubtful ones too.

    The caller stops as soon as it finds a Sudoku among them.
    """
    fits: list[Fit] = []
    for depth, windows in enumerate(islice(_searches(picture), None if widely else 1)):
        for window in windows:
            for corners in find(picture, window):
                guess = flat_lattice(corners)
                if any(f.convincing and f.lattice.contains(guess.centre) for f in fits):
                    continue
                if (found := fit(picture, guess)) and found.score > WORTH_READING:
                    fits = _without_overlaps([*fits, found])
        convincing = [f for f in fits if f.convincing]
        largest = max((f.lattice.pitch for f in convincing), default=0)
        if depth or largest > SMALL * max(picture.width, picture.height):
            yield convincing
    yield fits


def _without_overlaps(fits: list[Fit]) -> list[Fit]:
    kept: list[Fit] = []
    for new in sorted(fits, key=lambda found: -found.score):
        if not any(_overlap(new.lattice, old.lattice) for old in kept):
            kept.append(new)
    return kept


def _overlap(a: Lattice, b: Lattice) -> bool:
    """By more than touching grids can seem to, on a bent page."""
    area, _ = cv2.intersectConvexConvex(a.corners, b.corners)
    return bool(area > 12 * min(a.pitch, b.pitch) ** 2)
