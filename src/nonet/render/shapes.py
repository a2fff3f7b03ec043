"""What there is to draw, in cells from the board's top left corner: x across, y down.

Features make lists of shapes, first the lowest. Each medium knows only these five.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from nonet.puzzle import Cell
from nonet.result import Result

type Point = tuple[float, float]
type Colour = tuple[int, int, int]
DASH = 0.11
BARB = 0.17


class Ink(StrEnum):
    PAPER = "paper"
    RULE = "rule"
    GIVEN = "given"
    ENTRY = "entry"
    MARK = "mark"
    SOLVED = "solved"
    MISTAKE = "mistake"
    DOUBT = "doubt"
    PATTERN = "pattern"
    LINK = "link"

    def colour(self, dark: bool = False) -> Colour:
        """On light paper, or on dark."""
        return _COLOURS[self][dark]


_COLOURS: dict[Ink, tuple[Colour, Colour]] = {
    Ink.PAPER: ((255, 255, 255), (24, 26, 31)),
    Ink.RULE: ((40, 44, 52), (170, 176, 188)),
    Ink.GIVEN: ((20, 20, 20), (240, 240, 240)),
    Ink.ENTRY: ((20, 120, 70), (110, 215, 150)),
    Ink.MARK: ((95, 100, 112), (160, 166, 178)),
    Ink.SOLVED: ((20, 90, 220), (120, 190, 255)),
    Ink.MISTAKE: ((225, 30, 45), (255, 105, 110)),
    Ink.DOUBT: ((225, 135, 0), (255, 185, 60)),
    Ink.PATTERN: ((250, 200, 30), (225, 185, 50)),
    Ink.LINK: ((135, 60, 200), (200, 150, 255)),
}


class Frame(NamedTuple):
    """The part of the plane that a picture shows."""

    left: float
    top: float
    width: float
    height: float


BOARD = Frame(-0.25, -0.25, 9.5, 9.5)


class Box(NamedTuple):
    corner: Point
    size: Point
    ink: Ink
    opacity: float = 1


class Disc(NamedTuple):
    centre: Point
    radius: float
    ink: Ink
    opacity: float = 1


class Ring(NamedTuple):
    centre: Point
    radius: float
    ink: Ink
    width: float = 0.06
    opacity: float = 1


class Line(NamedTuple):
    points: tuple[Point, ...]
    ink: Ink
    width: float = 0.03
    dashed: bool = False
    arrow: bool = False
    opacity: float = 1

    def strokes(self) -> Iterator[tuple[Point, ...]]:
        """The solid runs of the pen, with round ends, that make its dashes and its arrowhead."""
        if self.dashed:
            for start, end in pairwise(self.points):
                parts = round(math.dist(start, end) / DASH) | 1  # odd, to end on a dash
                for i in range(0, parts, 2):
                    yield between(start, end, i / parts), between(start, end, (i + 1) / parts)
        else:
            yield self.points
        if self.arrow:
            (from_x, from_y), (x, y) = self.points[-2:]
            back = math.atan2(from_y - y, from_x - x)
            left, right = (
                (x + BARB * math.cos(back + turn), y + BARB * math.sin(back + turn))
                for turn in (-0.45, 0.45)
            )
            yield left, (x, y), right


class Text(NamedTuple):
    text: str
    at: Point  # level with the middle of a digit
    size: float  # of the font; a digit is about 0.7 of this tall
    ink: Ink
    bold: bool = False
    align: float = 0.5  # how much of it lies left of `at`: 0, 0.5 or 1
    opacity: float = 1


type Shape = Box | Disc | Ring | Line | Text
type Marks = Callable[[Result], Iterable[Shape]]  # how a command shows a result


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def within(cell: Cell, x: float = 0.5, y: float = 0.5) -> Point:
    """A point of a cell; by default, its centre."""
    return cell % 9 + x, cell // 9 + y


def mark_place(cell: Cell, digit: int) -> Point:
    """Where a pencil mark goes, as on a telephone's keys."""
    row, column = divmod(digit - 1, 3)
    return within(cell, 0.21 + 0.29 * column, 0.21 + 0.29 * row)
