"""A choice with one option left."""

import numpy as np
from numpy.typing import NDArray

from nonet.coach.board import BOX, CHOICES, COUNT, HOUSE_CELLS, MADE, Board
from nonet.coach.tape import (
    COST,
    GOAL,
    PLACE,
    TENTH,
    UNBOUNDED,
    VARIANT,
    Tape,
    note,
    note_options,
    offer,
    play,
)
from nonet.compiled import compiled_without_heap

HIDDEN, NAKED = 1, 2
LAST_CELL, IN_BOX, IN_LINE, IN_CELL = range(4)
RATINGS = (10, 12, 15, 23)


@compiled_without_heap
def singles(board: Board, tape: Tape, kinds: int) -> None:
    for choice in range(0 if kinds & NAKED else 81, CHOICES if kinds & HIDDEN else 81):
        if COUNT[board[choice]] != 1:
            continue
        variant = IN_CELL
        if choice >= 81:
            empty = 0
            for slot in range(9):
                empty += board[HOUSE_CELLS[choice // 9 - 9, slot]] != 0
            variant = LAST_CELL if empty == 1 else IN_BOX if choice // 81 == BOX else IN_LINE
        if RATINGS[variant] * TENTH < tape[COST]:
            note(tape, GOAL + choice)
            note_options(tape, PLACE, choice, board[choice])
            offer(tape, RATINGS[variant] * TENTH, variant)


@compiled_without_heap
def play_singles(board: Board, tape: Tape, kinds: int, tally: NDArray[np.int64]) -> bool:
    """Place singles, easiest first, counting each variant. Returns whether that fills the board."""
    singles(board, tape, kinds)
    while tape[COST] < UNBOUNDED:
        tally[tape[VARIANT]] += 1
        play(board, tape)
        singles(board, tape, kinds)
    filled = 0
    for cell in range(81):
        filled += board[MADE + cell] != 0
    return filled == 81
