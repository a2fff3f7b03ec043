"""Short chains on one digit, whose ends may be groups: skyscrapers, kites and their kin.

A strong link parts a digit's places in a house into two ends, of which one holds the digit. An end
is one place, or up to three where a line crosses a box.
"""

import numpy as np
from numpy.typing import NDArray

from nonet.coach.board import BOX, CHOICES, COUNT, OPTIONS, SEES, Board, places
from nonet.coach.tape import (
    BASE,
    COST,
    EITHER,
    END,
    NODE,
    TENTH,
    Tape,
    note,
    note_options,
    offer,
    rule_out,
)
from nonet.compiled import compiled_without_heap, subroutine

SKYSCRAPER, KITE, TURBOT, GROUPED = range(4)
_RATINGS = (0, 0, 40, 54)  # by the number of strong links; each variant adds a tenth

_MASKS = np.arange(512)[:, None]
_IN_THIRD = (_MASKS & ~np.array([0o7, 0o70, 0o700]) == 0).any(1)
_IN_BOX_COLUMN = (_MASKS & ~np.array([0o111, 0o222, 0o444]) == 0).any(1)
_IS_END = np.array([_IN_THIRD, _IN_THIRD | _IN_BOX_COLUMN])  # in a line, in a box
# A set of cells takes two words: the top two bands, then the bottom one.
_CELL = np.array([[1 << cell, 0] if cell < 54 else [0, 1 << cell - 54] for cell in range(81)])
_PEERS = SEES.astype(np.int64) @ _CELL
# A link's choice, its ends as masks of the choice, the cells of its head, and for each end the
# digit's other places that see all of it.
_CHOICE, _HEAD, _TAIL, _HEAD_CELLS, _SEES_HEAD, _SEES_TAIL, _FIELDS = 0, 1, 2, 3, 5, 7, 9
_MOST_LINKS = 27 * 7 * 6  # in each house, a head is one of 7 parts of one of 6 lines of three


def turbots(board: Board, tape: Tape, size: int, grouped: bool) -> None:
    links, path = np.empty((_MOST_LINKS, _FIELDS), np.int64), np.empty(size, np.int64)
    _search(board, tape, 6 if grouped else 2, links, path)


@compiled_without_heap
def _search(
    board: Board, tape: Tape, most_places: int, links: NDArray[np.int64], path: NDArray[np.int64]
) -> None:
    for digit in range(9):
        count = _strong_links(board, digit, most_places, links)
        depth, path[0] = 0, -1
        while depth >= 0:
            path[depth] += 1
            link, first, before = path[depth], path[0], path[depth - (depth > 0)]
            if link == count:
                depth -= 1
            elif depth and (
                links[link, _HEAD_CELLS] & ~links[before, _SEES_TAIL]
                or links[link, _HEAD_CELLS + 1] & ~links[before, _SEES_TAIL + 1]
                or links[link, _CHOICE] == links[before, _CHOICE]
            ):
                continue
            elif depth < len(path) - 1:
                depth += 1
                path[depth] = -1
            elif (
                links[first, _SEES_HEAD] & links[link, _SEES_TAIL]
                or links[first, _SEES_HEAD + 1] & links[link, _SEES_TAIL + 1]
            ):
                _conclude(board, tape, links, path)


@subroutine
def _strong_links(board: Board, digit: int, most_places: int, links: NDArray[np.int64]) -> int:
    """List each in both directions, and return their number."""
    count = top = bottom = 0
    for row in range(9):
        if row < 6:
            top |= board[places(row, digit)] << 9 * row
        else:
            bottom |= board[places(row, digit)] << 9 * (row - 6)
    for choice in range(81 + digit, CHOICES, 9):
        mask, in_box = board[choice], int(choice // 81 == BOX)
        head = (mask - 1) & mask if COUNT[mask] <= most_places else 0
        while head:
            if _IS_END[in_box, head] and _IS_END[in_box, mask ^ head]:
                links[count, _CHOICE], links[count, _HEAD] = choice, head
                links[count, _TAIL] = mask ^ head
                for word in range(2):
                    cells = 0
                    sees_head = sees_tail = bottom if word else top
                    for slot in range(9):
                        cell = OPTIONS[choice, slot] // 9
                        if head >> slot & 1:
                            cells |= _CELL[cell, word]
                            sees_head &= _PEERS[cell, word]
                        elif mask >> slot & 1:
                            sees_tail &= _PEERS[cell, word]
                    links[count, _HEAD_CELLS + word] = cells
                    links[count, _SEES_HEAD + word] = sees_head
                    links[count, _SEES_TAIL + word] = sees_tail
                count += 1
            head = (head - 1) & mask
    return count


@subroutine
def _conclude(board: Board, tape: Tape, links: NDArray[np.int64], path: NDArray[np.int64]) -> None:
    first, last, variant = path[0], path[len(path) - 1], SKYSCRAPER
    for link in path:
        choice, shape = links[link, _CHOICE], SKYSCRAPER
        if COUNT[board[choice]] > 2:
            shape = GROUPED
        elif choice // 81 == BOX:
            shape = TURBOT
        elif choice // 81 != links[first, _CHOICE] // 81:
            shape = KITE
        variant = shape if shape > variant else variant
    cost = (_RATINGS[len(path)] + variant) * TENTH
    if cost >= tape[COST]:
        return
    start = tape[END]
    note_options(tape, EITHER, links[first, _CHOICE], links[first, _HEAD])
    note_options(tape, EITHER, links[last, _CHOICE], links[last, _TAIL])
    rule_out(board, tape, start)
    for link in path:
        choice = links[link, _CHOICE]
        note(tape, BASE + choice)
        for true in range(2):
            for slot in range(9):
                if links[link, _HEAD + true] >> slot & 1:
                    note(tape, NODE + 2 * OPTIONS[choice, slot] + true)
    offer(tape, cost, variant)
