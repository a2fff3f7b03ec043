"""Short chains on one digit, whose ends may be groups: skyscrapers, kites and their kin.

A strong link parts a digit's places in a house into two ends, of which one holds the digit. An end
is one place, or up to three where a line crosses a box.
"""

import numpy as np
from numpy.typing import NDArray

from nonet.coach.board import BOX, CHOICES, CHOICES_OF, COUNT, FIRST, OPTIONS, Board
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
# A link's choice, its two ends as masks, and the houses that hold the whole of each as masks.
_CHOICE, _HEAD, _TAIL, _HEAD_HOUSES, _TAIL_HOUSES = range(5)
_MOST_LINKS = 27 * 12


def turbots(board: Board, tape: Tape, size: int) -> None:
    _search(board, tape, size, np.empty((_MOST_LINKS, 5), np.int64), np.empty(size, np.int64))


@compiled_without_heap
def _search(
    board: Board, tape: Tape, size: int, links: NDArray[np.int64], path: NDArray[np.int64]
) -> None:
    for digit in range(9):
        count = _strong_links(board, digit, links)
        depth, path[0] = 0, -1
        while depth >= 0:
            path[depth] += 1
            if path[depth] == count:
                depth -= 1
            elif depth == 0 or _joins(links, path[depth - 1], path[depth]):
                if depth < size - 1:
                    depth += 1
                    path[depth] = -1
                elif path[0] < path[depth]:  # else it is found from its other end
                    _conclude(board, tape, links, path)


@subroutine
def _strong_links(board: Board, digit: int, links: NDArray[np.int64]) -> int:
    count = 0
    for choice in range(81 + digit, CHOICES, 9):
        mask, in_box = board[choice], int(choice // 81 == BOX)
        head = (mask - 1) & mask if COUNT[mask] <= 6 else 0
        while head:
            tail = mask ^ head
            if _IS_END[in_box, head] and _IS_END[in_box, tail] and count < _MOST_LINKS:
                links[count, _CHOICE], links[count, _HEAD], links[count, _TAIL] = choice, head, tail
                links[count, _HEAD_HOUSES] = _houses(choice, head)
                links[count, _TAIL_HOUSES] = _houses(choice, tail)
                count += 1
            head = (head - 1) & mask
    return count


@subroutine
def _houses(choice: int, end: int) -> int:
    """The houses that hold all of an end."""
    shared = -1
    while end:
        houses = 0
        for kind in range(1, 4):
            houses |= 1 << CHOICES_OF[OPTIONS[choice, FIRST[end]], kind] // 9 - 9
        shared &= houses
        end &= end - 1
    return shared


@subroutine
def _joins(links: NDArray[np.int64], before: int, after: int) -> bool:
    """Whether one link's tail and the next one's head cannot both hold the digit."""
    one, other = links[before, _CHOICE], links[after, _CHOICE]
    if one == other or not links[before, _TAIL_HOUSES] & links[after, _HEAD_HOUSES]:
        return False
    for i in range(9):
        for j in range(9 if links[before, _TAIL] >> i & 1 else 0):
            if links[after, _HEAD] >> j & 1 and OPTIONS[one, i] == OPTIONS[other, j]:
                return False
    return True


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
