"""What each network is shown. Training and reading both take their geometry from here."""

from typing import NamedTuple

import cv2
import numpy as np

from nonet.arrays import Array

FINDER_SIDE = 256  # the whole picture, fitted into a square
FINDER_STRIDE = 8
FINDER_REACH = 48  # pixels in one unit of its votes


class View(NamedTuple):
    """A square of `side` pixels that spans `span` cells."""

    side: int
    span: float

    @property
    def pitch(self) -> float:
        return self.side / self.span

    def ticks(self, centre: float = 0) -> Array:
        """The grid coordinates of its pixels' centres."""
        return np.asarray(centre + (np.arange(self.side) + 0.5) / self.pitch - self.span / 2)


LATTICE_VIEW = View(128, 12)  # the grid, and a cell and a half all round
LATTICE_ANSWER = View(32, 12)
CELL_VIEW = View(48, 1.25)  # digits stray over the lines
MARKS_VIEW = View(56, 1.15)

HIDDEN = 10  # the class after empty and the nine digits: something covers the cell
POSES = 8  # four quarter turns, then the same again mirrored
CELL_OUTPUTS = [HIDDEN + 1, 1, 1, 1, POSES]  # content, entered, written by hand, marked, pose


def posed(array: Array, pose: int) -> Array:
    """An array whose first two axes are rows and columns, as seen in that pose."""
    return np.rot90(array[:, ::-1] if pose >= 4 else array, pose % 4)


def upright(array: Array, pose: int) -> Array:
    """The inverse of `posed`."""
    array = np.rot90(array, -pose % 4)
    return array[:, ::-1] if pose >= 4 else array


def local_contrast(grey: Array) -> Array:
    """Each pixel against its surroundings, which evens out light and ink."""
    detail = grey.astype(np.float32)
    detail -= cv2.blur(detail, (13, 13))
    return np.asarray(detail / (cv2.blur(np.abs(detail), (27, 27)) * 1.5 + 3))
