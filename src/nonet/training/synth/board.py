"""A flat, labelled board, and the geometry that paper and apps share."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nonet.arrays import Array
from nonet.training.synth.canvas import Box, fill, outline
from nonet.training.synth.dice import Dice

PITCH = 48  # pixels a cell
MARGIN = 24
SIDE = 9 * PITCH + 2 * MARGIN
UNKNOWN = -1


@dataclass
class Board:
    image: Array  # (SIDE, SIDE, 3) uint8
    digits: Array  # (81,) 0 for empty
    entered: Array  # (81,) 1 where the picture shows a digit to be the player's, or UNKNOWN
    written: Array  # (81,) 1 for a handwritten digit, or UNKNOWN
    marked: Array  # (81,) 1 where a cell has pencil marks, or UNKNOWN
    marks: Array  # (81, 9) 1 for each pencil mark, or UNKNOWN
    medium: str  # "paper", "app", or "photo" for a real picture


@dataclass
class Content:
    """What is to be drawn. Other sizes than nine make the look-alikes that must be rejected."""

    givens: Array  # (cells,) 0 for empty
    entries: Array  # (cells,)
    marks: Array  # (cells, 9) bool
    box: tuple[int, int] = (3, 3)  # cells across and down

    @property
    def size(self) -> int:
        return int(len(self.givens) ** 0.5)

    def labelled(self, image: Array, medium: str, told_apart: bool, written: Array) -> Board:
        entered = (self.entries > 0) & told_apart
        digits = self.givens + self.entries
        marked, marks = self.marks.any(1).astype(int), self.marks.astype(int)
        return Board(image, digits, entered.astype(int), written.astype(int), marked, marks, medium)


def random_content(
    dice: Dice, size: int = 9, box: tuple[int, int] = (3, 3), marked_share: float = 0
) -> Content:
    """Digits that follow no rule, so that a network cannot learn to guess from the others."""
    cells, rng = size * size, dice.arrays
    digits = rng.integers(1, 10, cells)
    given = rng.random(cells) < (1 if dice.chance(0.07) else dice.uniform(0.22, 0.5))
    progress = 0.3 if marked_share else dice.weighted({0: 2.2, 0.05: 1, dice.random(): 4.5, 1: 2.3})
    marked_share = marked_share or dice.weighted({0: 6.5, dice.uniform(0.05, 0.5): 2.3, 1: 1.2})
    entered = ~given & (rng.random(cells) < progress * (0.7 if marked_share else 1))
    marked = ~given & ~entered & (rng.random(cells) < marked_share)
    most = dice.choice([2, 3, 3, 4, 4, 6, 9])
    counts = np.where(rng.random(cells) < 0.25, 2, rng.integers(1, most + 1, cells)) * marked
    marks = rng.random((cells, 9)).argsort(1) < counts[:, None]
    return Content(digits * given, digits * entered, marks, box)


class Ruling:
    """Where the lines of a board fall."""

    def __init__(self, content: Content, dice: Dice, thin: float, thick: float) -> None:
        self.size, self.box, self.thin, self.thick = content.size, content.box, thin, thick
        self.pitch = 9 * PITCH / self.size
        even = MARGIN + self.pitch * np.arange(self.size + 1.0)
        if self.size == 9:  # thick lines take room from the cells beside them
            even[1::3] += (thick - thin) / 6
            even[2::3] -= (thick - thin) / 6
        self.xs, self.ys = even.tolist(), even.tolist()
        self.dice = dice

    def jog(self, reach: float) -> None:
        for lines in (self.xs, self.ys):
            lines[1:-1] = [line + self.dice.gauss(0, reach) for line in lines[1:-1]]

    def cell(self, cell: int, inset: float = 0) -> Box:
        row, column = divmod(cell, self.size)
        xs, ys = self.xs, self.ys
        return xs[column] + inset, ys[row] + inset, xs[column + 1] - inset, ys[row + 1] - inset

    def centre(self, cell: int) -> tuple[float, float]:
        left, top, right, foot = self.cell(cell)
        return (left + right) / 2, (top + foot) / 2

    def houses(self) -> tuple[Array, Array, Array]:
        """Each cell's row, column and box."""
        rows, columns = np.divmod(np.arange(self.size**2), self.size)
        return rows, columns, rows // self.box[1] * 101 + columns // self.box[0]

    def chequered(self) -> Array:
        """The cells of every other box."""
        return np.asarray(self.houses()[2] % 2 == self.dice.randrange(2))

    def shade(self, canvas: Array, cells: Array, colour: Array, rounding: float = 0) -> None:
        for cell in np.flatnonzero(cells).tolist():
            fill(canvas, self.cell(cell, 3 if rounding else 0), colour, rounding=rounding)

    def _lines(self, thick: bool, gap: float) -> Iterator[Box]:
        half = (self.thick if thick else self.thin) / 2
        ends = self.xs if gap else [self.xs[0], self.xs[-1]]
        for start, stop in pairwise(ends):
            for i in range(1, self.size):
                if (i % self.box[0] == 0) == thick:
                    yield self.xs[i] - half, start + gap, self.xs[i] + half, stop - gap
                if (i % self.box[1] == 0) == thick:
                    yield start + gap, self.ys[i] - half, stop - gap, self.ys[i] + half

    def draw(self, canvas: Array, colour: Array, faint: float, edge: float, gap: float = 0) -> None:
        """Thin lines at opacity `faint`, broken by `gap`; box lines; a border `edge` wide."""
        for line in self._lines(False, gap):
            fill(canvas, line, colour, faint)
        for line in self._lines(True, 0):
            fill(canvas, line, colour)
        outline(canvas, (self.xs[0], self.ys[0], self.xs[-1], self.ys[-1]), edge, colour)


def blank(colour: Array) -> Array:
    return np.tile(colour.astype(np.uint8), (1, SIDE, 1)).repeat(SIDE, 0)
