"""What reading yields, and its limits. Lines are numbered from 1."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING

from nonet.puzzle import Grid, Position

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_LINE = 10_000  # characters in a line that is not JSON or XML
MAX_DOCUMENT = 16_000_000  # characters in one JSON value or XML document
MAX_DOCUMENT_LINES = 500_000
MAX_NESTING = 32
MAX_UNPACKED = 100_000  # bytes that a compressed link may grow to
MAX_ROWS = 9_000  # rows that follow each other with nothing to tell where a grid ends
MAX_PREAMBLE = 10_000  # lines before the first puzzle


@dataclass(frozen=True, slots=True)
class Found:
    """One position, and the line where it starts."""

    position: Position
    line: int


@dataclass(frozen=True, slots=True)
class Unreadable:
    """What should have been a puzzle. `line` is None when the fault is the whole input's."""

    message: str
    line: int | None


@dataclass(frozen=True, slots=True, eq=False)
class Block:
    """A run of puzzles that have only givens."""

    puzzles: NDArray[np.uint8]  # (n, 81), 0 for empty
    lines: NDArray[np.int64]  # (n,)

    def unpack(self) -> list[Found]:
        """One object per puzzle, for work that costs far more than making them."""
        pairs = zip(self.puzzles, self.lines.tolist(), strict=True)
        return [Found(Position(Grid.of(bytes(puzzle))), line) for puzzle, line in pairs]


type Item = Found | Unreadable | Block


class FormatError(ValueError):
    """Text that sets out to be a puzzle and fails. The message says how."""


class Likeness(IntEnum):
    """How much a piece of text looks like a puzzle."""

    TEXT = 0  # an error only in the midst of a list of puzzles
    TITLE = 1  # likewise, but worth naming if there is nothing else
    FRAGMENT = 2  # an error, if the input holds puzzles
    NEAR_MISS = 3  # an error

    @classmethod
    def of(cls, cells: int) -> Likeness:
        return cls.NEAR_MISS if abs(cells - 81) <= 9 else cls.FRAGMENT


@dataclass(frozen=True, slots=True)
class Fault:
    """An error, before it is known whether the input holds puzzles at all."""

    message: str
    line: int
    likeness: Likeness = Likeness.NEAR_MISS

    def report(self) -> Unreadable:
        return Unreadable(f"line {self.line}: {self.message}", self.line)


def attempt(parse: Callable[..., Position], *arguments: object, line: int) -> Found | Fault:
    try:
        return Found(parse(*arguments), line)
    except FormatError as error:
        return Fault(str(error), line)
