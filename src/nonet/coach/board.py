"""Candidates as bit masks, in the one shape that every technique reads.

A candidate is a digit in a cell: 9 * cell + digit, with digits counted from 0. A choice is nine
candidates of which exactly one is true: the digits of a cell, or the places of a digit in a house.
A board holds the mask of each choice's open options, and then whether each has been made.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from nonet.compiled import compiled_without_heap, subroutine
from nonet.puzzle import HOUSES, Cell, Grid, House

type Board = NDArray[np.int64]
Candidate = int
Choice = int

CANDIDATES = 729
CELL, ROW, COLUMN, BOX = range(4)  # the kinds of choice, 81 of each: a choice's kind is // 81
CHOICES = MADE = 324

HOUSE_CELLS = np.array([house.cells for house in HOUSES])
# (324, 9): the candidates of each choice
OPTIONS = np.concatenate(
    [
        np.arange(CANDIDATES).reshape(81, 9),
        (9 * HOUSE_CELLS[:, None] + np.arange(9)[:, None]).reshape(243, 9),
    ]
)
# (729, 4): each candidate's choice of each kind, and its bit there
CHOICES_OF, _SLOTS = np.divmod(OPTIONS.argsort(axis=None, kind="stable").reshape(CANDIDATES, 4), 9)
BITS = 1 << _SLOTS
COUNT = np.bitwise_count(np.arange(512)).astype(np.int64)
FIRST = COUNT[(np.arange(512) & -np.arange(512)) - 1 & 511]  # the lowest bit's number

_HOUSES_OF = CHOICES_OF[::9, 1:]
SEES = (_HOUSES_OF[:, None] == _HOUSES_OF).any(2) & ~np.eye(81, dtype=bool)
SEEN = (SEES[:, HOUSE_CELLS] << np.arange(9)).sum(2)  # (81, 27): what a cell sees of a house


@subroutine
def places(house: int, digit: int) -> Choice:
    return 81 + 9 * house + digit


@subroutine
def are_rivals(a: Candidate, b: Candidate) -> bool:
    """Whether they cannot both be true."""
    if a // 9 == b // 9:
        return a != b
    return a % 9 == b % 9 and SEES[a // 9, b // 9]


@compiled_without_heap
def remove(board: Board, candidate: Candidate) -> None:
    for kind in range(4):
        board[CHOICES_OF[candidate, kind]] &= ~BITS[candidate, kind]


@compiled_without_heap
def place(board: Board, candidate: Candidate) -> None:
    for kind in range(4):
        choice = CHOICES_OF[candidate, kind]
        board[MADE + choice] = candidate + 1
        while board[choice]:
            remove(board, OPTIONS[choice, FIRST[board[choice]]])


@compiled_without_heap
def _place_all(board: Board, digits: bytes) -> None:
    for cell in range(81):
        if digits[cell]:
            place(board, 9 * cell + digits[cell] - 1)


_BLANK = np.repeat([511, 0], CHOICES)


def board_of(grid: Grid) -> Board:
    """Every candidate that no digit of the grid sees."""
    board = _BLANK.copy()
    _place_all(board, grid.digits)
    return board


def grid_of(board: Board) -> Grid:
    made = board[MADE : MADE + 81]
    return Grid.of((((made - 1) % 9 + 1) * (made > 0)).astype(np.uint8).tobytes())


_HELD = [tuple(digit + 1 for digit in range(9) if mask >> digit & 1) for mask in range(512)]


def marks_of(board: Board) -> dict[Cell, tuple[int, ...]]:
    return {cell: _HELD[mask] for cell, mask in enumerate(board[:81].tolist()) if mask}


def is_full(board: Board) -> bool:
    return bool(np.count_nonzero(board[MADE:]) == CHOICES)


def dead_ends(board: Board) -> list[Choice]:
    """The choices that are still to be made and have no option left."""
    return list(np.flatnonzero((board[:MADE] | board[MADE:]) == 0).tolist())


_OPTIONS: list[list[Candidate]] = OPTIONS.tolist()


def all_options(choice: Choice) -> list[Candidate]:
    return _OPTIONS[choice]


def options(board: Board, choice: Choice) -> list[Candidate]:
    mask = int(board[choice])
    return [option for slot, option in enumerate(_OPTIONS[choice]) if mask >> slot & 1]


def candidates(board: Board) -> Iterator[Candidate]:
    return (candidate for cell in range(81) for candidate in options(board, cell))


def rivals(board: Board, candidate: Candidate) -> set[Candidate]:
    choices = CHOICES_OF[candidate].tolist()
    return {option for choice in choices for option in options(board, choice)} - {candidate}


def house_of(choice: Choice) -> House:
    """Of a digit's places."""
    return HOUSES[choice // 9 - 9]
