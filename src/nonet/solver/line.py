"""One puzzle on one line. Python costs more here than the search, so every buffer is kept."""

from collections import deque

import numpy as np

from nonet.puzzle import EMPTY, Grid, Position
from nonet.result import Result, Status
from nonet.solver.arrays import MALFORMED, as_puzzles, digit_table
from nonet.solver.position import solve_position

# Only the blanks that cannot be another format's separators.
_TO_DIGITS = digit_table("0.")
_TO_TEXT = bytes.maketrans(bytes(range(10)), b"0123456789")
_SOLVED = Status.SOLVED


class _Solver:
    """A search with its arguments bound to buffers that Python reads and writes quickly."""

    __slots__ = ("count", "puzzle", "search", "solution")

    def __init__(self) -> None:
        from nonet.compiled import bound
        from nonet.solver.lanes.search import new_workspace, search

        counts = np.zeros(1, np.int64)
        self.puzzle, self.solution, self.count = (
            memoryview(bytearray(81)),
            bytearray(81),
            counts.data,
        )
        puzzles, solutions = (
            np.frombuffer(row, np.uint8).reshape(1, 81) for row in (self.puzzle, self.solution)
        )
        self.search = bound(
            search, as_puzzles(puzzles), 2, counts, solutions, *new_workspace(), False
        )


_spare_solvers: deque[_Solver] = deque()  # each is used by one thread at a time


def solve_line(text: str) -> Result | None:
    """Solve a classic puzzle of just 81 digits and dots. None for any other text."""
    if len(text) != 81 or not text.isascii():
        return None
    try:
        solver = _spare_solvers.pop()
    except IndexError:
        solver = _Solver()
    solver.puzzle[:] = text.encode().translate(_TO_DIGITS)
    finished = solver.search()
    count = solver.count[0]
    solution = Grid(solver.solution.translate(_TO_TEXT).decode())
    _spare_solvers.append(solver)

    if count == MALFORMED:
        return None
    givens = Grid(text.replace("0", "."))
    if finished and count == 1:
        return Result(_SOLVED, givens, solution, EMPTY)
    return solve_position(Position(givens))
