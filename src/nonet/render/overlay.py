"""Shapes laid onto a picture's grid, so that they bend with the page."""

from collections.abc import Iterable
from itertools import product

import cv2
import numpy as np

from nonet.arrays import Array
from nonet.lattice import SQUARE, Lattice, project
from nonet.render.raster import film
from nonet.render.shapes import BOARD, Shape

TILE = 1024  # pixels painted at a time, which bounds the memory for a huge photo
FINEST = 256  # pixels a cell


class Overlay:
    """Drawn once for a size of grid, and then painted onto any number of frames."""

    def __init__(self, shapes: Iterable[Shape]) -> None:
        self._shapes = list(shapes)
        self._pitch = 0
        self._film = np.empty(0)

    def paint(self, pixels: Array, lattice: Lattice) -> None:
        """Onto (height, width, 3) pixels, in place."""
        if not self._shapes:
            return
        wanted = min(max(lattice.pitch, 8), FINEST)
        if not 0.9 * wanted < self._pitch < 1.6 * wanted:
            self._pitch = 2 * round(0.6 * wanted)  # even, for the frame's half cell
            dark = _is_dark(pixels, lattice)
            self._film = film(self._shapes, BOARD, pitch=self._pitch, dark=dark)
        nodes, margin = lattice.nodes.reshape(-1, 2), -BOARD.left * lattice.pitch
        left, top = np.maximum(nodes.min(0) - margin, 0).astype(int)
        right, bottom = np.maximum(nodes.max(0) + margin, 0).astype(int)
        reach = pixels[top:bottom, left:right]
        for y, x in product(*(range(0, side, TILE) for side in reach.shape[:2])):
            tile = reach[y : y + TILE, x : x + TILE]
            _cover(tile, self._warped(lattice, (left + x, top + y), tile.shape[1::-1]))

    def _warped(self, lattice: Lattice, corner: tuple[int, int], size: tuple[int, ...]) -> Array:
        """The film as a tile shows it. The page bends gently, so few points need tracing back."""
        step = max(2, round(lattice.pitch / 4))
        ticks = (
            start + step * (np.arange(side // step + 3) - 0.5)
            for start, side in zip(corner, size, strict=True)
        )
        coarse = _coordinates(lattice, np.stack(np.meshgrid(*ticks), -1))
        coarse = ((coarse - BOARD[:2]) * self._pitch - 0.5).astype(np.float32)
        x, y = (
            cv2.resize(axis, None, fx=step, fy=step)[step:, step:][: size[1], : size[0]]
            for axis in cv2.split(coarse)  # OpenCV 5 garbles four channels by a map of pairs
        )
        return cv2.remap(self._film, x, y, cv2.INTER_LINEAR)


def _coordinates(lattice: Lattice, points: Array) -> Array:
    """The inverse of `lattice.points`: as if the page were flat, less the error that this makes."""
    flatten = cv2.getPerspectiveTransform(lattice.corners.astype(np.float32), SQUARE)
    target = guess = project(points, flatten).clip(-3, 12)
    for _ in range(2):
        guess = guess + (target - project(lattice.points(guess), flatten)).clip(-1, 1)
    return guess


def _cover(pixels: Array, film: Array) -> None:
    showing = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(film, 3)), cv2.COLOR_GRAY2RGB)
    beneath = cv2.multiply(pixels, showing, scale=1 / 255)
    pixels[:] = cv2.add(beneath, cv2.cvtColor(film, cv2.COLOR_RGBA2RGB))


def _is_dark(pixels: Array, lattice: Lattice) -> bool:
    x, y = lattice.cell_centres().T + 0.3 * lattice.pitch
    rows, columns = y.clip(0, len(pixels) - 1), x.clip(0, pixels.shape[1] - 1)
    return bool(np.median(pixels[rows.astype(int), columns.astype(int), 1]) < 70)
