"""The vocabulary of Sudoku, and a verifier that shares nothing with the solvers."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple, Self

if TYPE_CHECKING:
    from nonet.arrays import Array

Cell = int  # 0 to 80, row by row
CELLS = range(81)
DIGITS = range(1, 10)
FEWEST_GIVENS = 17  # of any classic puzzle with one solution


def cell_name(cell: Cell) -> str:
    return f"r{cell // 9 + 1}c{cell % 9 + 1}"


def cell_names(cells: Iterable[Cell]) -> tuple[str, ...]:
    return tuple(map(cell_name, sorted(cells)))


def parse_cell(name: str) -> Cell:
    match = re.fullmatch(r"r([1-9])c([1-9])", name.strip().lower())
    if not match:
        raise ValueError(f"{name!r} is not a cell: write its row and column, as in r4c5")
    return 9 * (int(match[1]) - 1) + int(match[2]) - 1


class House(NamedTuple):
    """Nine cells that hold each digit once."""

    name: str
    cells: tuple[Cell, ...]


def _squares(kind: str, starts: tuple[int, ...]) -> tuple[House, ...]:
    corners = [9 * row + column for row in starts for column in starts]
    return tuple(
        House(f"{kind} {number}", tuple(corner + 9 * (i // 3) + i % 3 for i in range(9)))
        for number, corner in enumerate(corners, 1)
    )


ROWS = tuple(House(f"row {i + 1}", tuple(CELLS[9 * i : 9 * i + 9])) for i in range(9))
COLUMNS = tuple(House(f"column {i + 1}", tuple(CELLS[i::9])) for i in range(9))
BOXES = _squares("box", (0, 3, 6))
HOUSES = ROWS + COLUMNS + BOXES
DIAGONALS = (
    House("the falling diagonal", tuple(CELLS[::10])),
    House("the rising diagonal", tuple(CELLS[8:73:8])),
)
WINDOWS = _squares("window", (1, 5))
PEERS = tuple(
    frozenset(peer for house in HOUSES if cell in house.cells for peer in house.cells) - {cell}
    for cell in CELLS
)


class Variant(StrEnum):
    CLASSIC = "classic"
    DIAGONAL = "diagonal"
    WINDOKU = "windoku"

    @property
    def houses(self) -> tuple[House, ...]:
        return HOUSES + {"classic": (), "diagonal": DIAGONALS, "windoku": WINDOWS}[self]


class Symmetry(StrEnum):
    """What the pattern of givens is unchanged by."""

    NONE = "none"
    ROTATIONAL = "rotational"  # a half turn, as in most newspapers
    QUARTER_TURN = "quarter-turn"
    MIRROR = "mirror"  # left to right
    DIAGONAL = "diagonal"  # rows to columns

    def image(self, cell: Cell) -> Cell:
        row, column = divmod(cell, 9)
        row, column = {
            Symmetry.NONE: (row, column),
            Symmetry.ROTATIONAL: (8 - row, 8 - column),
            Symmetry.QUARTER_TURN: (column, 8 - row),
            Symmetry.MIRROR: (row, 8 - column),
            Symmetry.DIAGONAL: (column, row),
        }[self]
        return 9 * row + column


class Level(StrEnum):
    """A band of ratings, as the Sudoku Exchange puzzle bank draws them."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    DIABOLICAL = "diabolical"

    @property
    def limit(self) -> float:
        """The lowest rating that is too hard for it."""
        return {"easy": 1.5, "medium": 2.5, "hard": 5.0}.get(self, math.inf)

    @classmethod
    def of(cls, rating: float) -> Level:
        return next(level for level in cls if rating < level.limit)


_TO_TEXT = bytes.maketrans(bytes(range(10)), b".123456789")
_TO_DIGITS = bytes.maketrans(b".123456789", bytes(range(10)))


class Grid(str):
    """81 characters, row by row: a digit, or `.` for an empty cell."""

    __slots__ = ()

    @classmethod
    def of(cls, digits: Iterable[int]) -> Self:
        """The grid of 81 numbers, 0 for empty."""
        numbers = digits if isinstance(digits, bytes) else bytes(map(int, digits))
        return cls(numbers.translate(_TO_TEXT).decode())

    @property
    def digits(self) -> bytes:
        """81 numbers, 0 for empty."""
        return self.encode().translate(_TO_DIGITS)

    @property
    def array(self) -> Array:
        """(81,) uint8, 0 for empty."""
        import numpy as np

        return np.frombuffer(bytearray(self.digits), np.uint8)

    @property
    def rows(self) -> list[list[int]]:
        return [list(self.digits[start : start + 9]) for start in CELLS[::9]]

    @property
    def filled(self) -> list[Cell]:
        return [cell for cell in CELLS if self[cell] != "."]

    def _repr_svg_(self) -> str:
        return Position(self)._repr_svg_()


EMPTY = Grid("." * 81)


@dataclass(frozen=True, slots=True)
class Position:
    """A puzzle and the player's work on it. No cell holds both a given and an entry."""

    givens: Grid
    entries: Grid = EMPTY
    marks: Mapping[Cell, tuple[int, ...]] = field(default_factory=dict)

    @property
    def grid(self) -> Grid:
        """Givens and entries together."""
        if self.entries == EMPTY:
            return self.givens
        return Grid.of(map(max, self.givens.digits, self.entries.digits, strict=True))

    def _repr_svg_(self) -> str:
        from nonet.render.notebook import position_svg

        return position_svg(self)


class Clash(NamedTuple):
    """Two cells of one house that hold the same digit."""

    house: House
    digit: int
    cells: tuple[Cell, Cell]

    def __str__(self) -> str:
        return f"two {self.digit}s in {self.house.name}: {', '.join(cell_names(self.cells))}"


def clashes(grid: Grid, variant: Variant = Variant.CLASSIC) -> list[Clash]:
    return [
        Clash(house, int(grid[a]), (a, b))
        for house in variant.houses
        for a, b in combinations(house.cells, 2)
        if grid[a] == grid[b] != "."
    ]


def is_solution(solution: str, givens: str, variant: Variant = Variant.CLASSIC) -> bool:
    """Whether `solution` keeps every given and holds each digit once in every house."""
    return (
        len(solution) == len(givens) == 81
        and all(given in (".", digit) for given, digit in zip(givens, solution, strict=True))
        and all(
            {solution[cell] for cell in house.cells} == set("123456789") for house in variant.houses
        )
    )
