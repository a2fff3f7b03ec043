"""So many choices, the bases, whose options all lie in as many others, the covers, use those up.

One of each is pointing or claiming. More are naked subsets (cells on digits), hidden subsets
(digits on cells) and fish (rows on columns, or columns on rows).
"""

import numpy as np

from nonet.coach.board import (
    BITS,
    BOX,
    CHOICES,
    CHOICES_OF,
    COUNT,
    FIRST,
    HOUSE_CELLS,
    OPTIONS,
    ROW,
    Board,
)
from nonet.coach.tape import (
    BASE,
    COVER,
    EITHER,
    REMOVE,
    TENTH,
    Tape,
    note,
    note_options,
    note_single,
    offer,
    wide,
)
from nonet.compiled import compiled_without_heap, subroutine

NAKED, HIDDEN, FISH, DIRECT_HIDDEN = range(4)
# By kind, then size.
_RATINGS = np.array([[0, 0, 30, 36, 50], [0, 0, 34, 40, 54], [0, 0, 32, 38, 52], [0, 0, 20, 25, 0]])
_FINNED_RATINGS = (0, 0, 43, 54, 58)

# A plane is nine bases and nine covers, where option j of base i is option i of cover j.
_DIGITS = np.arange(81, CHOICES).reshape(27, 9)
_ROWS, _COLUMNS = _DIGITS[:9].T, _DIGITS[9:18].T
_BASES = np.concatenate([HOUSE_CELLS, _DIGITS, _ROWS, _COLUMNS])
_COVERS = np.concatenate([_DIGITS, HOUSE_CELLS, _COLUMNS, _ROWS])
_PLANES = np.array([[0, 27], [27, 54], [54, 72], [27, 54]])  # each kind's range


@compiled_without_heap
def intersections(board: Board, tape: Tape, direct: bool) -> None:
    """Pointing (variant 0) and claiming. A direct one leaves a single in a house like its base."""
    for base in range(81, CHOICES):
        if not 2 <= COUNT[board[base]] <= 3:
            continue
        claiming = int(base // 81 != BOX)
        for kind in range(BOX if claiming else ROW, BOX + claiming):
            cover = CHOICES_OF[OPTIONS[base, FIRST[board[base]]], kind]
            mask, others = board[base], board[cover]
            while mask and CHOICES_OF[OPTIONS[base, FIRST[mask]], kind] == cover:
                others &= ~BITS[OPTIONS[base, FIRST[mask]], kind]
                mask &= mask - 1
            if others and not mask:
                note(tape, BASE + base)
                note(tape, COVER + cover)
                note_options(tape, REMOVE, cover, others)
                if not direct or note_single(board, tape, base // 81):
                    offer(tape, ((17 if direct else 26) + 2 * claiming) * TENTH, claiming)


@subroutine
def _open_bases(board: Board, plane: int, most: int) -> int:
    mask = 0
    for slot in range(9):
        mask |= (2 <= COUNT[board[_BASES[plane, slot]]] <= most) << slot
    return mask


@subroutine
def _reach(board: Board, plane: int, bases: int) -> int:
    """The covers in which these bases have an option."""
    covers = 0
    while bases:
        covers |= board[_BASES[plane, FIRST[bases]]]
        bases &= bases - 1
    return covers


@subroutine
def _note_plane(tape: Tape, plane: int, bases: int, covers: int) -> None:
    for slot in range(9):
        if bases >> slot & 1:
            note(tape, BASE + _BASES[plane, slot])
        if covers >> slot & 1:
            note(tape, COVER + _COVERS[plane, slot])


@compiled_without_heap
def subsets(board: Board, tape: Tape, kind: int, size: int) -> None:
    for plane in range(_PLANES[kind, 0], _PLANES[kind, 1]):
        eligible = _open_bases(board, plane, size)
        bases = eligible
        while bases:
            covers = _reach(board, plane, bases) if COUNT[bases] == size else 0
            if COUNT[covers] == size:
                _note_plane(tape, plane, bases, covers)
                for slot in range(9):
                    if covers >> slot & 1:
                        _note_others(board, tape, plane, slot, 511 & ~bases)
                if kind != DIRECT_HIDDEN or note_single(board, tape, _BASES[plane, 0] // 81):
                    offer(tape, _RATINGS[kind, size] * TENTH, wide(0))
            bases = (bases - 1) & eligible


@subroutine
def _note_others(board: Board, tape: Tape, plane: int, slot: int, among: int) -> None:
    cover = _COVERS[plane, slot]
    note_options(tape, REMOVE, cover, board[cover] & among)


@compiled_without_heap
def finned_fish(board: Board, tape: Tape, size: int) -> None:
    """A fish but for its fins, all in one box, still clears its covers within that box."""
    for plane in range(_PLANES[FISH, 0], _PLANES[FISH, 1]):
        eligible = _open_bases(board, plane, size + 2)
        bases = eligible
        while bases:
            for box in range(9 if COUNT[bases] == size else 0):
                band, stack = 7 << box // 3 * 3, 7 << box % 3 * 3
                near = _reach(board, plane, bases & band)
                body = _reach(board, plane, bases & ~band) | near & ~stack
                for extra in range(8 if COUNT[body] <= size else 0):
                    covers = body | extra << box % 3 * 3
                    if COUNT[covers] != size or body >> box % 3 * 3 & extra or not near & ~covers:
                        continue
                    _note_plane(tape, plane, bases, covers)
                    for slot in range(9):
                        if (bases & band) >> slot & 1:
                            base = _BASES[plane, slot]
                            note_options(tape, EITHER, base, board[base] & ~covers)
                        if (covers & stack) >> slot & 1:
                            _note_others(board, tape, plane, slot, band & ~bases)
                    offer(tape, _FINNED_RATINGS[size] * TENTH, wide(0))
            bases = (bases - 1) & eligible
