"""The driver: it keeps the lanes of one block supplied with nodes, of any puzzles, from a stack.

Sets of lanes are integers, a bit for each lane.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nonet.compiled import compiled_without_heap, subroutine
from nonet.solver.lanes.block import (
    GUESS_CELL,
    GUESS_DIGITS,
    OWNER,
    ROUTE,
    ROWS,
    copy_lanes,
    lanes_owned_by,
)
from nonet.solver.lanes.guess import guess_by_candidates, guess_by_places
from nonet.solver.lanes.rules import refresh_triads, sweep
from nonet.solver.lanes.transpose import load_puzzles, store_solutions
from nonet.solver.lanes.vector import WIDTH, lane_count, lowest_lane

type Array = NDArray[Any]

_ALL_LANES = (1 << WIDTH) - 1
_STALLED = 5  # a lane whose sweep gains no more than this does better to guess
_STEPS_PER_CALL = 20_000  # about 10 ms

# The stack cannot overflow. Call the nodes pushed in one step a layer: it has at most WIDTH.
# While any of a layer remains, nothing below it is popped and no puzzle is admitted, so every node
# in work descends from the lanes of that step. Each of those lost a candidate in that step, to the
# rules or to a guess (or had none to spare, and ends in its next). So the most candidates in any
# lane falls from layer to layer, and it starts at 729. Admitted puzzles make one more layer.
_MOST_LAYERS = 729 + 1
_WORK, _INTAKE, _STACK = 0, 1, 2


def new_workspace() -> tuple[Array, Array]:
    """The `blocks` and `progress` of one search at a time. Only the pages in use take memory."""
    size = (_STACK + _MOST_LAYERS) * ROWS * WIDTH
    padded = np.zeros(size + WIDTH, np.uint16)
    aligned = -padded.ctypes.data // padded.itemsize % WIDTH
    return padded[aligned : aligned + size].reshape(-1, ROWS, WIDTH), np.zeros(3, np.int64)


@compiled_without_heap
def search(
    puzzles: Array,
    limit: int,
    counts: Array,
    solutions: Array,
    blocks: Array,
    progress: Array,
    resume: bool,
) -> bool:
    """Fill in `counts` and `solutions` for at most 65,536 puzzles, as many as a lane can number.

    Returns False after a while, so that Python can see Ctrl-C: call again with `resume`.
    """
    work = blocks[_WORK]
    admitted, height, live = (progress[0], progress[1], progress[2]) if resume else (0, 0, 0)
    for _ in range(_STEPS_PER_CALL):
        while live != _ALL_LANES and (height or admitted < len(puzzles)):
            if height:
                height, live = _pop(blocks, height, live, counts, limit)
            else:
                height = _admit(blocks, puzzles, admitted, counts, solutions)
                admitted += WIDTH
        if not live:
            return True

        refresh_triads(work)
        sweep(work, _STALLED)
        dead, solved, busy = sweep(work, _STALLED)
        live &= ~dead
        if live & solved:
            live &= ~_record(work, live & solved, limit, counts, solutions)
        if live & ~busy:
            height, live = _branch(blocks, height, live, live & ~busy)
    progress[0], progress[1], progress[2] = admitted, height, live
    return False


@subroutine
def _admit(blocks: Array, puzzles: Array, first: int, counts: Array, solutions: Array) -> int:
    """Sweep the next puzzles in lock step, which finishes easy ones, and stack the rest.

    The stack must be empty. Returns its new height.
    """
    intake = blocks[_INTAKE]
    count = min(WIDTH, len(puzzles) - first)
    malformed = load_puzzles(intake, puzzles[first], count)
    refresh_triads(intake)
    while True:
        dead, solved, busy = sweep(intake, 0)
        unsolved = ((1 << count) - 1) & ~(malformed | dead | solved)
        if lane_count(unsolved & busy) <= count // 8:  # the block does not wait for stragglers
            break
    solved &= ~(malformed | dead)
    store_solutions(intake, solutions[first], count, solved)
    for lane in range(count):
        counts[first + lane] = (solved >> lane & 1) - (malformed >> lane & 1)
        intake[OWNER, lane] = first + lane
    height: int = lane_count(unsolved)
    if height:
        _copy(intake, unsolved, blocks[_STACK], (1 << height) - 1)
    return height


@subroutine
def _pop(blocks: Array, height: int, live: int, counts: Array, limit: int) -> tuple[int, int]:
    """Move nodes from the stack's top block into free lanes, dropping those of finished puzzles."""
    level = (height - 1) // WIDTH
    top = blocks[_STACK + level]
    popped, filled = 0, live
    while filled != _ALL_LANES and height > level * WIDTH:
        height -= 1
        if counts[top[OWNER, height % WIDTH]] < limit:
            popped |= 1 << height % WIDTH
            filled |= filled + 1
    if popped:
        _copy(top, popped, blocks[_WORK], filled ^ live)
    return height, filled


@subroutine
def _record(work: Array, solved: int, limit: int, counts: Array, solutions: Array) -> int:
    """Count the solutions in the `solved` lanes. Returns the lanes that this sets free."""
    finished = solved
    while solved:
        lane = lowest_lane(solved)
        solved &= solved - 1
        puzzle = work[OWNER, lane]
        count = counts[puzzle] = counts[puzzle] + 1
        if count == 1:
            for cell in range(81):
                solutions[puzzle, cell] = lowest_lane(work[cell, lane]) + 1
        elif count == 2:
            for cell in range(81):
                solutions[puzzle, cell] = 0
        if count == limit:
            needless = lanes_owned_by(work, puzzle)
            finished, solved = finished | needless, solved & ~needless
    return finished


@subroutine
def _branch(blocks: Array, height: int, live: int, stalled: int) -> tuple[int, int]:
    """Guess in each stalled lane. The alternative goes to a free lane, or else onto the stack."""
    work = blocks[_WORK]
    undecided = stalled & ~guess_by_candidates(work)
    if undecided:
        guess_by_places(work, undecided)
    if live != _ALL_LANES:
        stalled, taken = _split(work, stalled, work, _ALL_LANES ^ live)
        live |= taken
    while stalled:
        above = _ALL_LANES & _ALL_LANES << height % WIDTH
        stalled, taken = _split(work, stalled, blocks[_STACK + height // WIDTH], above)
        height += lane_count(taken)
    return height, live


@subroutine
def _split(work: Array, lanes: int, target: Array, places: int) -> tuple[int, int]:
    """Make the guess in `lanes`, and its denial in `places` of `target`, while there are places.

    Returns the lanes that are still waiting, and the places taken.
    """
    _copy(work, lanes, target, places)
    left = places
    while lanes and left:
        lane = lowest_lane(lanes)
        cell = work[GUESS_CELL, lane]
        digits = np.int64(work[cell, lane] & work[GUESS_DIGITS, lane])
        work[cell, lane] = digits & -digits
        target[cell, lowest_lane(left)] ^= digits & -digits
        lanes &= lanes - 1
        left &= left - 1
    return lanes, places ^ left


@subroutine
def _copy(source: Array, lanes: int, target: Array, places: int) -> None:
    """Copy the nodes in `lanes` to `places`, in order, until either runs out."""
    while lanes and places:
        target[ROUTE, lowest_lane(places)] = lowest_lane(lanes) + 1
        lanes &= lanes - 1
        places &= places - 1
    copy_lanes(source, target)
