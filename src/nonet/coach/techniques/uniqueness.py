"""Patterns that would give a puzzle two solutions. Only for a puzzle known to have one.

A deadly pattern has two candidates in each of its cells, and each of its digits twice in each of
its houses, so that one filling of it can be swapped for another. One of the extra candidates in its
cells must therefore be true.
"""

import numpy as np
from numpy.typing import NDArray

from nonet.coach.board import (
    BITS,
    CHOICES,
    CHOICES_OF,
    COLUMN,
    COUNT,
    HOUSE_CELLS,
    OPTIONS,
    ROW,
    Board,
    places,
    remove,
)
from nonet.coach.tape import (
    BASE,
    CORNER,
    EITHER,
    END,
    REMOVE,
    TENTH,
    Tape,
    note,
    note_options,
    offer,
    rule_out,
    wide,
)
from nonet.compiled import compiled_without_heap, subroutine

type Cells = NDArray[np.int64]

# The variants, known as types 1 to 4. A loop of more than four cells adds LONG.
ONE_CELL, ONE_DIGIT, SUBSET, LOCKED_DIGIT, LONG = range(5)
HIDDEN, CROSSED = range(2)  # the hidden rectangle, and type 6
LONGEST_LOOP = 18
_RECTANGLE, _HIDDEN_RECTANGLE, _GRAVE = 45, 47, 56
_FLOOR, _WHOLE = wide(0), wide(1)  # a step rests on the cells with no extras, or on all
_IN_LOOP, _IN_GRAVE = wide(0), wide(1)
_HOUSES_OF = CHOICES_OF[::9, 1:] // 9 - 9  # (81, 3)
_SLOTS = BITS[::9, 1:].copy()


@subroutine
def _note_pattern(
    board: Board, tape: Tape, cells: Cells, deadly: Board, count: int, with_extras: int
) -> None:
    for i in range(count):
        cell = cells[i]
        note_options(tape, CORNER, cell, deadly[cell])
        if with_extras or not board[cell] & ~deadly[cell]:
            note(tape, BASE + cell)


@subroutine
def _escape(board: Board, tape: Tape, cells: Cells, deadly: Board, count: int, grave: int) -> None:
    """What follows from a pattern: the first `count` of `cells`, each with its `deadly` mask."""
    roofs = extras = roof = wide(0)
    for i in range(count):
        if board[cells[i]] & ~deadly[cells[i]]:
            roofs, roof = roofs + 1, cells[i]
            extras |= board[roof] & ~deadly[roof]
    long = LONG * (count > 4 and not grave)
    rating = _GRAVE + (roofs > 1) if grave else _RECTANGLE + (5 if count > 8 else count // 2 - 2)
    if roofs == 1:
        _note_pattern(board, tape, cells, deadly, count, _FLOOR)
        note_options(tape, REMOVE, roof, board[roof] & deadly[roof])
        offer(tape, rating * TENTH, ONE_CELL + long)
        return
    if COUNT[extras] == 1:
        start = tape[END]
        for i in range(count):
            note_options(tape, EITHER, cells[i], board[cells[i]] & ~deadly[cells[i]])
        rule_out(board, tape, start)
        _note_pattern(board, tape, cells, deadly, count, _WHOLE)
        offer(tape, rating * TENTH + 1, ONE_DIGIT + long)
    for kind in range(3 if roofs else 0):
        house, slots, shared = _HOUSES_OF[roof, kind], 0, 511
        for i in range(count):
            if board[cells[i]] & ~deadly[cells[i]] and _HOUSES_OF[cells[i], kind] == house:
                slots |= _SLOTS[cells[i], kind]
                shared &= deadly[cells[i]]
        if COUNT[slots] < roofs:
            continue
        for digit in range(9 if roofs == 2 else 0):
            choice = places(house, digit)
            if shared >> digit & 1 and board[choice] and not board[choice] & ~slots:
                _note_pattern(board, tape, cells, deadly, count, _FLOOR)
                note(tape, BASE + choice)
                for slot in range(9):
                    cell = HOUSE_CELLS[house, slot]
                    if slots >> slot & 1:
                        note_options(tape, REMOVE, cell, board[cell] & deadly[cell] & ~(1 << digit))
                offer(tape, rating * TENTH + 2, LOCKED_DIGIT + long)
        others = 0
        for slot in range(9):
            others |= (board[HOUSE_CELLS[house, slot]] != 0) << slot
        others &= ~slots
        partners = others if COUNT[extras] > 1 else 0
        while partners:
            if _note_subset(board, tape, house, partners, others, extras):
                _note_pattern(board, tape, cells, deadly, count, _WHOLE)
                # A loop's subset can be seen as the hidden one in the other cells, if smaller.
                size, rest = COUNT[partners], COUNT[others ^ partners]
                size = rest if rest < size and not grave else size
                offer(tape, (rating + size) * TENTH + 3, SUBSET + long)
            partners = (partners - 1) & others


@subroutine
def _note_subset(
    board: Board, tape: Tape, house: int, partners: int, others: int, extras: int
) -> bool:
    """Whether the extras, taken as one cell, make a naked subset with these other cells."""
    digits = extras
    for slot in range(9):
        digits |= board[HOUSE_CELLS[house, slot]] * (partners >> slot & 1)
    if COUNT[digits] != COUNT[partners] + 1:
        return False
    for slot in range(9):
        cell = HOUSE_CELLS[house, slot]
        if partners >> slot & 1:
            note(tape, BASE + cell)
            note_options(tape, EITHER, cell, board[cell])
        elif others >> slot & 1:
            note_options(tape, REMOVE, cell, board[cell] & digits)
    return True


def unique_loops(board: Board, tape: Tape, longest: int, whole: bool) -> None:
    """Loops on one pair of digits. Unless `whole`, a cell with extras may have lost one of them."""
    cells, moves, deadly, visits = np.zeros((4, 81), np.int64)
    _loops(board, tape, longest, whole, cells, moves, deadly, visits)


@compiled_without_heap
def _loops(
    board: Board,
    tape: Tape,
    longest: int,
    whole: bool,
    cells: Cells,
    moves: Cells,
    deadly: Board,
    visits: Cells,
) -> None:
    """Walk from each two-candidate cell. `visits` holds, for each length, the houses met at even
    steps and (27 bits up) at odd steps: a deadly loop meets each of its houses once at each."""
    for start in range(81):
        pair = board[start]
        if COUNT[pair] != 2:
            continue
        count, cells[0], moves[0], deadly[start] = 1, start, 0, pair
        visits[0] = _house_mask(start)
        while count:
            last, move = cells[count - 1], moves[count - 1]
            moves[count - 1] += 1
            if move == 27 or count == longest:
                count -= 1
                continue
            cell = HOUSE_CELLS[_HOUSES_OF[last, move // 9], move % 9]
            if COUNT[board[cell] & pair] < 1 + whole or (board[cell] == pair and cell < start):
                continue
            houses = _house_mask(cell) << 27 * (count % 2)
            cells[count], moves[count], deadly[cell] = cell, 0, pair
            if visits[count - 1] & houses or not _is_promising(board, cells, count + 1, pair):
                continue
            visits[count] = visits[count - 1] | houses
            count += 1
            if visits[count - 1] >> 27 == visits[count - 1] & (1 << 27) - 1:
                _escape(board, tape, cells, deadly, count, _IN_LOOP)
                count -= 1


@subroutine
def _house_mask(cell: int) -> int:
    return int(1 << _HOUSES_OF[cell, 0] | 1 << _HOUSES_OF[cell, 1] | 1 << _HOUSES_OF[cell, 2])


@subroutine
def _is_promising(board: Board, cells: Cells, count: int, pair: int) -> bool:
    """Whether the newest cell is new, and the extras lie in two cells or are of one digit."""
    roofs = extras = 0
    for i in range(count):
        if i < count - 1 and cells[i] == cells[count - 1]:
            return False
        roofs += board[cells[i]] & ~pair != 0
        extras |= board[cells[i]] & ~pair
    return bool(roofs <= 2 or COUNT[extras] == 1)


@compiled_without_heap
def hidden_rectangles(board: Board, tape: Tape) -> None:
    """Rectangles in which one of the two digits has no place outside them in some lines."""
    for near in range(81):
        pair = board[near]
        for far in range(81 if COUNT[pair] == 2 else 0):
            beside, below = near // 9 * 9 + far % 9, far // 9 * 9 + near % 9
            same_band, same_stack = near // 27 == far // 27, near % 9 // 3 == far % 9 // 3
            if same_band == same_stack or beside == near or below == near:
                continue
            if not (board[beside] & pair and board[below] & pair and board[far] & pair):
                continue
            rows, columns = 1 << near // 9 | 1 << far // 9, 1 << near % 9 | 1 << far % 9
            for digit in range(9):
                row, column = CHOICES_OF[9 * far + digit, ROW], CHOICES_OF[9 * far + digit, COLUMN]
                if not pair >> digit & 1 or not board[row] or board[row] & ~columns:
                    continue
                other_row = CHOICES_OF[9 * near + digit, ROW]
                for variant in range(2):
                    if variant == HIDDEN and board[column] and not board[column] & ~rows:
                        note_options(tape, REMOVE, far, board[far] & pair & ~(1 << digit))
                        note(tape, BASE + column)
                    elif (
                        variant == CROSSED
                        and board[far] == pair
                        and not board[other_row] & ~columns
                    ):
                        note_options(tape, REMOVE, beside, board[beside] & 1 << digit)
                        note_options(tape, REMOVE, below, board[below] & 1 << digit)
                        note(tape, BASE + other_row)
                        note(tape, BASE + far)
                    note(tape, BASE + row)
                    note(tape, BASE + near)
                    for cell in (near, beside, far, below):
                        note_options(tape, CORNER, cell, pair)
                    offer(tape, _HIDDEN_RECTANGLE * TENTH + (variant == HIDDEN), variant)


def graves(board: Board, tape: Tape) -> None:
    """The bivalue universal grave (BUG): a deadly pattern of all the empty cells."""
    _grave(board, tape, np.flatnonzero(board[:81]), board.copy())


@compiled_without_heap
def _grave(board: Board, tape: Tape, cells: Cells, deadly: Board) -> None:
    for choice in range(81, CHOICES):
        crowded = extra = wide(0)
        for slot in range(9 if COUNT[board[choice]] > 2 else 0):
            if board[choice] >> slot & 1 and COUNT[board[OPTIONS[choice, slot] // 9]] > 2:
                crowded, extra = crowded + 1, OPTIONS[choice, slot]
        if crowded == 1:
            remove(deadly, extra)
    for choice in range(CHOICES):
        if board[choice] and COUNT[deadly[choice]] != 2:
            return
    _escape(board, tape, cells, deadly, len(cells), _IN_GRAVE)
