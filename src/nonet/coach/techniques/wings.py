"""Patterns that hang on a cell with two candidates."""

import numpy as np

from nonet.coach.board import COUNT, FIRST, HOUSE_CELLS, SEEN, SEES, Board, places
from nonet.coach.tape import (
    BASE,
    COST,
    EITHER,
    END,
    TENTH,
    Tape,
    note,
    note_options,
    offer,
    rule_out,
    wide,
)
from nonet.compiled import compiled_without_heap, subroutine

# By the number of cells, then by the most candidates in one of them.
_RATINGS = np.array(
    [
        [0, 0, 42, 44, 0, 0, 0, 0],
        [0, 0, 55, 56, 55, 0, 0, 0],
        [0, 0, 63, 64, 63, 62, 0, 0],
        [0, 0, 66, 66, 66, 66, 66, 0],
        [0, 0, 75, 75, 75, 75, 75, 75],
    ]
)
_W_WING = 44


@compiled_without_heap
def wings(board: Board, tape: Tape, size: int) -> None:
    """So many cells with as many digits: a body in one house, and a tip with two candidates.

    If the tip sees every place in the body of one of its digits, only its other digit can come
    twice, so that one must come. Three cells make an XY-Wing (variant 0) or an XYZ-Wing.
    """
    for house in range(27):
        eligible = wide(0)
        for slot in range(9):
            eligible |= (2 <= COUNT[board[HOUSE_CELLS[house, slot]]] <= size) << slot
        body = eligible
        while body:
            if COUNT[body] == size - 1:
                digits = widest = wide(0)
                for slot in range(9):
                    held = board[HOUSE_CELLS[house, slot]] * (body >> slot & 1)
                    digits |= held
                    widest = COUNT[held] if COUNT[held] > widest else widest
                cost = _RATINGS[size - 3, widest] * TENTH
                for tip in range(81 if COUNT[digits] == size and cost < tape[COST] else 0):
                    if COUNT[board[tip]] == 2 and not board[tip] & ~digits:
                        _note_wing(board, tape, house, body, digits, tip)
                        offer(tape, cost, int(size == 3 and widest == 3))
            body = (body - 1) & eligible


@subroutine
def _note_wing(board: Board, tape: Tape, house: int, body: int, digits: int, tip: int) -> None:
    if COUNT[SEEN[tip, house]] == 8:  # it lies in the house
        return
    repeatable = 0
    for digit in range(9):
        if board[tip] >> digit & 1 and board[places(house, digit)] & body & ~SEEN[tip, house]:
            repeatable |= 1 << digit
    if repeatable == board[tip]:
        return
    certain = repeatable if repeatable else digits  # if none can come twice, all must come
    for digit in range(9):
        if certain >> digit & 1:
            start, choice = tape[END], places(house, digit)
            note_options(tape, EITHER, tip, board[tip] & 1 << digit)
            note_options(tape, EITHER, choice, board[choice] & body)
            rule_out(board, tape, start)
    for slot in range(9):
        if body >> slot & 1:
            note(tape, BASE + HOUSE_CELLS[house, slot])
    note(tape, BASE + tip)


@compiled_without_heap
def w_wings(board: Board, tape: Tape) -> None:
    """Two cells with the same two candidates, which between them see all of one digit's places."""
    for one in range(81):
        for other in range(one + 1, 81 if COUNT[board[one]] == 2 else 0):
            if board[other] != board[one] or SEES[one, other]:
                continue
            for digit in range(9):
                for house in range(27 if board[one] >> digit & 1 else 0):
                    bridge = places(house, digit)
                    if (
                        board[bridge]
                        and not board[bridge] & ~SEEN[one, house] & ~SEEN[other, house]
                    ):
                        start, certain = tape[END], FIRST[board[one] ^ 1 << digit]
                        note(tape, EITHER + 9 * one + certain)
                        note(tape, EITHER + 9 * other + certain)
                        rule_out(board, tape, start)
                        note(tape, BASE + one)
                        note(tape, BASE + other)
                        note(tape, BASE + bridge)
                        offer(tape, wide(_W_WING * TENTH), wide(0))
