"""Shapes laid onto a picture's grid, so that they bend with the page."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import cv2
import numpy as np
from PIL import Image

from nonet.arrays import Array
from nonet.compiled import compiled_without_heap, subroutine
from nonet.lattice import Lattice, blend
from nonet.render.raster import film
from nonet.render.shapes import BOARD, Shape

PATCHES = 38  # across the film: each is a quarter of a cell, small enough to count as flat
MESH = blend(BOARD.left + np.arange(PATCHES + 1) / 4)
FINEST = 256  # pixels a cell
BAND = 128  # rows

type Pixel = Callable[[tuple[int, int]], Any]  # the colour at (x, y)


class Overlay:
    """Drawn once for a size of grid, and then painted onto any number of frames."""

    def __init__(self, shapes: Iterable[Shape]) -> None:
        self._shapes = list(shapes)
        self._pitch = 0
        self._film = self._inked = np.empty(0)

    def paint(self, pixels: Array, lattice: Lattice) -> None:
        """Onto (height, width, 3) pixels, in place."""
        mesh = self._ready(lattice, pixels.shape[1::-1], lambda at: pixels[at[1], at[0]])
        _paint(pixels, mesh, self._film, self._inked)

    def paint_image(self, image: Image.Image, lattice: Lattice) -> None:
        """Onto an RGB image, a band at a time: copying a large one costs more than painting it."""
        mesh = self._ready(lattice, image.size, image.getpixel)
        first, last = mesh[..., 1].min(), mesh[..., 1].max()
        for top in range(max(int(first), 0), min(int(last) + 1, image.height), BAND):
            band = np.array(image.crop((0, top, image.width, min(top + BAND, image.height))))
            _paint(band, mesh - (0, top), self._film, self._inked)
            image.paste(Image.fromarray(band), (0, top))

    def _ready(self, lattice: Lattice, size: Sequence[int], pixel: Pixel) -> Array:
        """The film's mesh in the picture; the film is drawn again if its size no longer suits."""
        wanted = min(max(lattice.pitch, 12), FINEST)
        if not 0.9 * wanted < self._pitch < 1.6 * wanted:
            self._pitch = 4 * round(0.3 * wanted)
            dark = _is_dark(lattice, size, pixel)
            self._film = film(self._shapes, BOARD, pitch=self._pitch, dark=dark)
            near_ink = cv2.dilate(cv2.extractChannel(self._film, 3), np.ones((3, 3), np.uint8))
            patches = near_ink.reshape(PATCHES, -1, PATCHES, self._pitch // 4)
            self._inked = np.asarray(patches.any((1, 3)))
        return np.stack(lattice.at(MESH), -1).astype(np.float64) - 0.5


def _is_dark(lattice: Lattice, size: Sequence[int], pixel: Pixel) -> bool:
    paper = (lattice.cell_centres() + 0.3 * lattice.pitch).clip(0, np.subtract(size, 1))
    return bool(np.median([pixel((int(x), int(y)))[1] for x, y in paper]) < 70)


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
