"""The lane solver as Python calls it."""

from collections.abc import Iterator

from nonet.solver.arrays import Batch, Puzzles
from nonet.solver.lanes.search import Array, new_workspace, search

_spare_workspaces: list[tuple[Array, Array]] = []


def solve(puzzles: Puzzles, limit: int, answers: Batch) -> Iterator[None]:
    """Fill in `answers`, yielding now and then."""
    try:
        workspace = _spare_workspaces.pop()
    except IndexError:
        workspace = new_workspace()
    resume = False
    while not search(puzzles, limit, answers.counts, answers.solutions, *workspace, resume):
        resume = True
        yield
    _spare_workspaces.append(workspace)
