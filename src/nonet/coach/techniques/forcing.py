"""Forcing chains: assume a claim, and follow the singles that it leaves.

A claim that ends in a contradiction is false. What follows from every option of a choice, or from
both a claim and its opposite, is true.
"""

import numpy as np
from numpy.typing import NDArray

from nonet.coach.board import (
    BITS,
    CANDIDATES,
    CHOICES,
    CHOICES_OF,
    COUNT,
    FIRST,
    OPTIONS,
    Board,
)
from nonet.coach.tape import (
    BASE,
    CAUSE,
    COST,
    GOAL,
    NODE,
    PLACE,
    REMOVE,
    TENTH,
    Tape,
    note,
    offer,
    wide,
)
from nonet.coach.techniques.chains import CLAIMS, cost_of
from nonet.compiled import compiled_without_heap, subroutine

# What a search may do: pass from digit to digit within a cell, build on its earlier removals, and
# compare branches.
ANY_DIGIT, REMEMBER, COMPARE = 1, 2, 4
NISHIO, STATIC, DYNAMIC = REMEMBER, ANY_DIGIT | COMPARE, ANY_DIGIT | REMEMBER | COMPARE
REFUTING = ANY_DIGIT | REMEMBER
CONTRADICTION, CELL_SPLIT, HOUSE_SPLIT, BOTH_WAYS = range(4)

# A branch is what follows from one assumption: its claims in order, ended by -1; each claim's
# depth, or 0 if it does not follow; and its reason, which is the choice that left a true claim
# alone or the claim that made a false one false. Branch i assumes that candidate i is true.
type Branches = NDArray[np.int16]
type Work = NDArray[np.int64]
_TRAIL, _DEPTH, _REASON = range(3)
_DENIAL = CANDIDATES  # the branch of the candidate that was last assumed false
_OPEN, _STACK, _VISIT, _COMPARED, _CLOCK = range(5)


def forcing_chains(board: Board, tape: Tape, powers: int) -> None:
    rating = 75 if powers == NISHIO else 80 if powers == STATIC else 85
    branches = np.empty((CANDIDATES + 1, 3, CLAIMS + 1), np.int16)
    _search(board, tape, powers, rating, branches, np.zeros((5, CLAIMS), np.int64))


@compiled_without_heap
def _search(
    board: Board, tape: Tape, powers: int, rating: int, branches: Branches, work: Work
) -> None:
    for claim in range(CLAIMS):
        candidate = claim >> 1
        if not board[candidate // 9] >> candidate % 9 & 1 or not (claim & 1 or powers & REMEMBER):
            continue
        branch = candidate if claim & 1 else _DENIAL
        clash = _follow(board, branches, work, branch, claim, powers, _most_nodes(tape, rating))
        if clash >= 0 and powers & REMEMBER:
            nodes = _ancestors(board, branches, work, branch, clash)
            since = work[_CLOCK, 0]
            nodes += _ancestors(board, branches, work, branch, clash ^ 1)
            if cost_of(rating, nodes) < tape[COST]:
                note(tape, (REMOVE if claim & 1 else PLACE) + candidate)
                note(tape, GOAL + branches[branch, _REASON, clash | 1])
                _note_branch(board, tape, branches, work, branch, since)
                offer(tape, cost_of(rating, nodes), wide(CONTRADICTION))
        if claim & 1 and powers == DYNAMIC and COUNT[board[candidate // 9]] > 2:
            work[_COMPARED, 0], work[_COMPARED, 1] = candidate, _DENIAL
            _compare(board, tape, branches, work, rating, wide(2), wide(-1))
    for choice in range(CHOICES if powers & COMPARE else 0):
        count = wide(0)
        for slot in range(9):
            if board[choice] >> slot & 1:
                work[_COMPARED, count] = OPTIONS[choice, slot]
                count += 1
        if count > 1:
            _compare(board, tape, branches, work, rating, count, choice)


@subroutine
def _most_nodes(tape: Tape, rating: int) -> int:
    """Beyond which a chain is no easier than the easiest known."""
    nodes = tape[COST] % TENTH
    return int(nodes if nodes and cost_of(rating, nodes) >= tape[COST] else TENTH)


@subroutine
def _follow(
    board: Board, branches: Branches, work: Work, branch: int, first: int, powers: int, limit: int
) -> int:
    """Fill a branch, breadth first. Returns the claim that contradicts an earlier one, or -1."""
    for claim in range(CLAIMS):
        branches[branch, _DEPTH, claim] = 0
    for choice in range(CHOICES):
        work[_OPEN, choice] = board[choice]
    branches[branch, _TRAIL, 0], branches[branch, _DEPTH, first] = first, 1
    head, tail, clash = 0, 1, -1
    while head < tail and clash < 0:
        claim = wide(branches[branch, _TRAIL, head])
        head += 1
        candidate, true, depth = claim >> 1, claim & 1, branches[branch, _DEPTH, claim]
        for kind in range(0 if powers & ANY_DIGIT else 1, 4 if depth < limit else 0):
            choice = CHOICES_OF[candidate, kind]
            others = work[_OPEN, choice] & ~BITS[candidate, kind]
            if not true and powers & REMEMBER:
                work[_OPEN, choice] = others
            while others and clash < 0 and (true or COUNT[others] == 1):
                following = 2 * OPTIONS[choice, FIRST[others]] + 1 - true
                others &= others - 1
                if not branches[branch, _DEPTH, following]:
                    branches[branch, _DEPTH, following] = depth + 1
                    branches[branch, _REASON, following] = claim if true else choice
                    branches[branch, _TRAIL, tail] = following
                    tail += 1
                    if branches[branch, _DEPTH, following ^ 1]:
                        clash = following
    branches[branch, _TRAIL, tail] = -1
    return clash


@subroutine
def _cause(board: Board, branches: Branches, branch: int, claim: int, slot: int) -> int:
    """For each slot from 0 to 8, a claim that this one follows from, or else -1."""
    reason = wide(branches[branch, _REASON, claim])
    if branches[branch, _DEPTH, claim] == 1:
        return -1
    if not claim & 1:
        return int(reason if slot == 0 else -1)
    option = OPTIONS[reason, slot]
    return int(2 * option if board[reason] >> slot & 1 and option != claim >> 1 else -1)


@subroutine
def _ancestors(board: Board, branches: Branches, work: Work, branch: int, claim: int) -> int:
    """Count a claim and all that it follows from, and stamp them with a new time."""
    work[_CLOCK, 0] += 1
    work[_STACK, 0], work[_VISIT, claim] = claim, work[_CLOCK, 0]
    head, tail = 0, 1
    while head < tail:
        claim = work[_STACK, head]
        head += 1
        for slot in range(9 if claim & 1 else 1):
            cause = _cause(board, branches, branch, claim, slot)
            if cause >= 0 and work[_VISIT, cause] != work[_CLOCK, 0]:
                work[_STACK, tail], work[_VISIT, cause] = cause, work[_CLOCK, 0]
                tail += 1
    return tail


@subroutine
def _note_branch(
    board: Board, tape: Tape, branches: Branches, work: Work, branch: int, since: int
) -> None:
    """Note, in order, the claims that were stamped from this time on."""
    for at in range(CLAIMS):
        claim = wide(branches[branch, _TRAIL, at])
        if claim < 0:
            return
        if work[_VISIT, claim] >= since:
            note(tape, NODE + claim)
            if claim & 1 and at:
                note(tape, BASE + branches[branch, _REASON, claim])
            for slot in range(9):
                cause = _cause(board, branches, branch, claim, slot)
                if cause >= 0:
                    note(tape, CAUSE + cause)


@subroutine
def _compare(
    board: Board, tape: Tape, branches: Branches, work: Work, rating: int, count: int, choice: int
) -> None:
    """Offer each claim that follows in all the compared branches."""
    for at in range(CLAIMS):
        claim = wide(branches[work[_COMPARED, 0], _TRAIL, at])
        if claim < 0:
            return
        agreed = nodes = wide(0)
        while agreed < count and branches[work[_COMPARED, agreed], _DEPTH, claim]:
            nodes += branches[work[_COMPARED, agreed], _DEPTH, claim]
            agreed += 1
        if agreed < count or cost_of(rating, nodes) >= tape[COST]:  # depths are a lower bound
            continue
        nodes = wide(0)
        for i in range(count):
            nodes += _ancestors(board, branches, work, work[_COMPARED, i], claim)
        if cost_of(rating, nodes) >= tape[COST]:
            continue
        note(tape, (PLACE if claim & 1 else REMOVE) + (claim >> 1))
        if choice >= 0:
            note(tape, GOAL + choice)
        for i in range(count):
            _ancestors(board, branches, work, work[_COMPARED, i], claim)
            _note_branch(board, tape, branches, work, work[_COMPARED, i], work[_CLOCK, 0])
        variant = BOTH_WAYS if choice < 0 else CELL_SPLIT if choice < 81 else HOUSE_SPLIT
        offer(tape, cost_of(rating, nodes), variant)
