"""Solutions and mistakes drawn onto the picture, cell by cell, so that they bend with the page."""

from collections.abc import Iterable
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from nonet.arrays import Array
from nonet.lattice import NODES, SQUARE, Lattice
from nonet.puzzle import CELLS, Cell, cell_name
from nonet.result import Result

TILE = 256  # pixels a cell, before it is scaled to the picture
BLUE, PALE_BLUE, RED, AMBER = (20, 90, 220), (120, 190, 255), (225, 30, 45), (240, 150, 0)
BLACK, GREEN = (20, 20, 20), (20, 120, 70)


@cache
def _tile(text: str = "", small: bool = False, ring: bool = False) -> Array:
    """(TILE, TILE) coverage: large text in the middle or small in a corner, and a ring."""
    tile = Image.new("L", (TILE, TILE))
    pen = ImageDraw.Draw(tile)
    at, size = ((0.84, 0.19), 0.4) if small else ((0.5, 0.5), 0.74)
    font = ImageFont.load_default(size * TILE)
    pen.text((at[0] * TILE, at[1] * TILE), text, 255, font, "mm", stroke_width=3)
    if ring:
        pen.arc((10, 10, TILE - 10, TILE - 10), -15, 285 if text else 345, 255, width=16)
    return np.asarray(tile)


def _stamp(
    pixels: Array, lattice: Lattice, cell: Cell, tile: Array, colour: tuple[int, ...]
) -> None:
    row, column = divmod(cell, 9)
    quad = lattice.nodes[[row, row, row + 1, row + 1], [column, column + 1, column + 1, column]]
    left, top, width, height = cv2.boundingRect(quad)
    left, top = max(left, 0), max(top, 0)
    patch = pixels[top : top + height, left : left + width]
    if not patch.size:
        return
    side = min(TILE, max(8, round(1.3 * lattice.pitch)))
    tile = cv2.resize(tile, (side, side), interpolation=cv2.INTER_AREA)
    warp = cv2.getPerspectiveTransform(
        SQUARE / 9 * side - 0.5, quad - np.array([left, top], np.float32) - 0.5
    )
    alpha = cv2.warpPerspective(tile, warp, patch.shape[1::-1])[..., None] / np.float32(255)
    ink = PALE_BLUE if colour == BLUE and cv2.mean(patch)[1] < 70 else colour
    patch[:] = patch + alpha * (np.array(ink, np.float32) - patch)


def overlay(pixels: Array, results: Iterable[Result]) -> Array:
    """A copy of the picture with any solutions written in, and mistakes and doubts ringed."""
    pixels = pixels.copy()
    for result in results:
        if result.lattice:
            _annotate(pixels, result.lattice, result)
    return pixels


def _annotate(pixels: Array, lattice: Lattice, result: Result) -> None:
    grid = result.position.grid
    for cell in CELLS:
        answer = result.solution[cell] if result.solution else ""
        if answer and grid[cell] == ".":
            _stamp(pixels, lattice, cell, _tile(answer), BLUE)
        if cell_name(cell) in result.mistakes:
            _stamp(pixels, lattice, cell, _tile(answer, small=True, ring=True), RED)
        elif cell_name(cell) in result.uncertain:
            _stamp(pixels, lattice, cell, _tile("?", small=True, ring=True), AMBER)


def plain_board(result: Result, pitch: int = 80) -> Array:
    """The same marks on a clean board, for a puzzle that came without a picture."""
    lattice, position = Lattice((NODES + 0.25) * pitch), result.position
    pixels = np.full((round(9.5 * pitch), round(9.5 * pitch), 3), 255, np.uint8)
    for i in range(10):
        for start, end in (lattice.nodes[i, [0, 9]], lattice.nodes[[0, 9], i]):
            cv2.line(pixels, start.astype(int), end.astype(int), BLACK, 1 if i % 3 else 3)
    for grid, colour in ((position.givens, BLACK), (position.entries, GREEN)):
        for cell in grid.filled:
            _stamp(pixels, lattice, cell, _tile(grid[cell]), colour)
    _annotate(pixels, lattice, result)
    return pixels
