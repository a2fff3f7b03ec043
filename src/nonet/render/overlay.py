"""Shapes laid onto a picture's grid, so that they bend with the page."""

from collections.abc import Iterable

import cv2
import numpy as np

from nonet.arrays import Array
from nonet.compiled import compiled_without_heap, subroutine
from nonet.lattice import Lattice, blend
from nonet.render.raster import film
from nonet.render.shapes import BOARD, Shape

PATCHES = 38  # across the film: each is a quarter of a cell, small enough to count as flat
MESH = blend(BOARD.left + np.arange(PATCHES + 1) / 4)
FINEST = 256  # pixels a cell


class Overlay:
    """Drawn once for a size of grid, and then painted onto any number of frames."""

    def __init__(self, shapes: Iterable[Shape]) -> None:
        self._shapes = list(shapes)
        self._pitch = 0
        self._film = self._inked = np.empty(0)

    def paint(self, pixels: Array, lattice: Lattice) -> None:
        """Onto (height, width, 3) pixels, in place."""
        wanted = min(max(lattice.pitch, 12), FINEST)
        if not 0.9 * wanted < self._pitch < 1.6 * wanted:
            self._pitch = 4 * round(0.3 * wanted)
            dark = _is_dark(pixels, lattice)
            self._film = film(self._shapes, BOARD, pitch=self._pitch, dark=dark)
            near_ink = cv2.dilate(cv2.extractChannel(self._film, 3), np.ones((3, 3), np.uint8))
            patches = near_ink.reshape(PATCHES, -1, PATCHES, self._pitch // 4)
            self._inked = np.asarray(patches.any((1, 3)))
        mesh = np.stack(lattice.at(MESH), -1).astype(np.float64) - 0.5
        _paint(pixels, mesh, self._film, self._inked)


def _is_dark(pixels: Array, lattice: Lattice) -> bool:
    x, y = lattice.cell_centres().T + 0.3 * lattice.pitch
    rows, columns = y.clip(0, len(pixels) - 1), x.clip(0, pixels.shape[1] - 1)
    return bool(np.median(pixels[rows.astype(int), columns.astype(int), 1]) < 70)


@compiled_without_heap
def _paint(pixels: Array, mesh: Array, film: Array, inked: Array) -> None:
    """Each inked patch as two triangles, from opposite corners. Most of a film is clear."""
    side = len(film) / PATCHES
    for half in range(2 * PATCHES * PATCHES):
        row, column, far = half // 2 // PATCHES, half // 2 % PATCHES, half % 2
        if not inked[row, column]:
            continue
        row, column, step = row + far, column + far, 1 - 2 * far
        x0, y0 = mesh[row, column, 0], mesh[row, column, 1]
        ax, ay = mesh[row, column + step, 0] - x0, mesh[row, column + step, 1] - y0
        bx, by = mesh[row + step, column, 0] - x0, mesh[row + step, column, 1] - y0
        scale = 1 / (ax * by - ay * bx)
        top, bottom = _span(y0, ay, by, pixels.shape[0])
        left, right = _span(x0, ax, bx, pixels.shape[1])
        for y in range(top, bottom):
            for x in range(left, right):
                dx, dy = x - x0 + 1e-4, y - y0 + 2e-4  # nudged off any edge that two share
                a, b = (dx * by - dy * bx) * scale, (dy * ax - dx * ay) * scale
                if a >= 0 and b >= 0 and a + b < 1:
                    u, v = (column + step * a) * side - 0.5, (row + step * b) * side - 0.5
                    _cover(pixels, y, x, film, v, u)


@subroutine
def _span(start: float, a: float, b: float, length: int) -> tuple[int, int]:
    return max(0, int(start + min(0.0, a, b))), min(length, int(start + max(0.0, a, b)) + 1)


@subroutine
def _cover(pixels: Array, y: int, x: int, film: Array, v: float, u: float) -> None:
    i, j = min(int(v), len(film) - 2), min(int(u), len(film) - 2)
    v, u = min(max(v - i, 0.0), 1.0), min(max(u - j, 0.0), 1.0)
    showing = 1.0
    for channel in range(3, -1, -1):
        above = film[i, j, channel] * (1 - u) + film[i, j + 1, channel] * u
        below = film[i + 1, j, channel] * (1 - u) + film[i + 1, j + 1, channel] * u
        ink = above * (1 - v) + below * v
        if channel < 3:
            pixels[y, x, channel] = int(min(pixels[y, x, channel] * showing + ink + 0.5, 255.0))
        elif ink == 0:
            return
        else:
            showing = 1 - ink / 255
