"""Alternating inference chains: if one end is false, the other is true.

A strong link joins the only two options of a choice: if one is false, the other is true. A weak
link joins rivals: if one is true, the other is false. A claim is 2 * candidate, plus 1 if true.
"""

import numpy as np
from numpy.typing import NDArray

from nonet.coach.board import (
    BITS,
    CANDIDATES,
    CELL,
    CHOICES_OF,
    COUNT,
    FIRST,
    OPTIONS,
    Board,
    are_rivals,
)
from nonet.coach.tape import (
    BASE,
    COST,
    EITHER,
    END,
    NODE,
    PLACE,
    TENTH,
    Tape,
    note,
    offer,
    rule_out,
)
from nonet.compiled import compiled_without_heap, subroutine

CLAIMS = 2 * CANDIDATES
X, XY, MIXED, LOOP = range(4)  # the variants: links on one digit, strong links in cells, or any
_RATINGS = (66, 70, 70, 65, 65, 70)  # open, then as loops
_QUEUE, _PARENT, _LINK, _NODES, _ROOT = range(5)


@compiled_without_heap
def cost_of(rating: int, nodes: int) -> int:
    """A tenth more for each of 4, 6, 8, 12, 16, 24 and so on that the nodes, less two, exceed."""
    limit = 4
    while nodes - 2 > limit:
        rating += 1
        limit += limit // 3 if limit % 3 == 0 else limit // 2
    return rating * TENTH + nodes


def chains(board: Board, tape: Tape, kinds: tuple[int, ...] = (X, XY, MIXED)) -> None:
    for kind in kinds:
        _search(board, tape, kind, np.full((5, CLAIMS), -1))


@compiled_without_heap
def _search(board: Board, tape: Tape, kind: int, work: NDArray[np.int64]) -> None:
    """Breadth first from each candidate, taken as false, so each chain found is a shortest one."""
    for start in range(CANDIDATES):
        if not board[start // 9] >> start % 9 & 1:
            continue
        head, tail = 0, 1
        work[_QUEUE, 0], work[_NODES, 2 * start], work[_ROOT, 2 * start] = 2 * start, 1, start
        while head < tail:
            claim = work[_QUEUE, head]
            head += 1
            candidate, true, nodes = claim >> 1, claim & 1, work[_NODES, claim]
            if true and cost_of(_RATINGS[kind + LOOP], nodes) >= tape[COST]:
                break
            promising = False
            for link in range(4):
                choice = CHOICES_OF[candidate, link]
                others = board[choice] & ~BITS[candidate, link]
                usable = kind == MIXED or (link == CELL) == (kind == XY and not true)
                while others and (true or (usable and COUNT[others] == 1)):
                    other = OPTIONS[choice, FIRST[others]]
                    others &= others - 1
                    if true and nodes > 2:
                        promising |= other == start or are_rivals(other, start)
                    following = 2 * other + 1 - true
                    if usable and work[_ROOT, following] != start:
                        work[_ROOT, following], work[_PARENT, following] = start, claim
                        work[_LINK, following], work[_NODES, following] = choice, nodes + 1
                        work[_QUEUE, tail] = following
                        tail += 1
            if promising:
                _conclude(board, tape, kind, work, start, claim)


@subroutine
def _conclude(
    board: Board, tape: Tape, kind: int, work: NDArray[np.int64], start: int, end: int
) -> None:
    """An open chain rules out the rivals of both ends. In a loop, so does every weak link."""
    nodes = work[_NODES, end]
    closes = are_rivals(start, end >> 1) and (kind == MIXED or start % 9 == (end >> 1) % 9)
    returns = start == end >> 1  # to be true, though taken as false
    if returns:
        note(tape, PLACE + start)
    else:
        _rule_out_between(board, tape, start, end >> 1)
    claim = end
    for _ in range(nodes):
        note(tape, NODE + (claim ^ 1))  # read from its end, a chain holds with each claim reversed
        if claim & 1:
            note(tape, BASE + work[_LINK, claim])
        elif closes and claim != 2 * start:
            _rule_out_between(board, tape, claim >> 1, work[_PARENT, claim] >> 1)
        claim = work[_PARENT, claim]
    variant = kind + LOOP * closes
    # The rating counts a removed candidate as a node at each end of an open chain.
    offer(tape, cost_of(_RATINGS[variant], nodes if closes or returns else nodes + 2), variant)


@subroutine
def _rule_out_between(board: Board, tape: Tape, one: int, other: int) -> None:
    start = tape[END]
    note(tape, EITHER + one)
    note(tape, EITHER + other)
    rule_out(board, tape, start)
