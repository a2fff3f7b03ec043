"""Check a player's work without revealing a digit."""

from dataclasses import replace

import numpy as np

from nonet.puzzle import Cell, Grid, Variant, cell_name, cell_names, clashes
from nonet.result import Result, Status
from nonet.solver import solve_line, solve_many

MOST_TRIALS = 100_000  # sets of cells of one size; enough for three slips that clash with nothing
MOST_REMOVED = 10
MOST_CHOICES = 4


def check(result: Result, variant: Variant = Variant.CLASSIC, cell: Cell | None = None) -> Result:
    """What a solved result may tell the player: about the whole board, or only about `cell`."""
    if result.givens is None:
        return result
    position = result.position
    result = replace(result, solution=None, remaining=position.grid.count("."))
    if result.status is Status.NO_SOLUTION and not position.entries.filled:
        result = _with_suspects(result, fewest_removals(position.givens, variant))
    if cell is None:
        return result
    name = cell_name(cell)
    return replace(
        result,
        mistakes=(name,) * (name in result.mistakes),
        uncertain=(name,) * (name in result.uncertain),
    )


def trusted(result: Result) -> Result:
    """The result with its solution, if and only if classic rules give its givens exactly one.

    A caller's result may have had its solution removed, or have been solved under other rules.
    """
    if result.status not in (Status.SOLVED, Status.SETTLED):
        return replace(result, solution=None)
    classic = solve_line(result.position.givens) or Result(Status.ERROR, message="not a grid")
    return replace(
        result, status=classic.status, message=classic.message, solution=classic.solution
    )


def _with_suspects(result: Result, removals: list[frozenset[Cell]]) -> Result:
    advice = "every digit looks like a given, so pass the starting puzzle with --givens"
    if not removals:
        return replace(result, message=f"{result.message}; {advice}")
    choices = [" and ".join(cell_names(cells)) for cells in removals[:MOST_CHOICES]]
    others = len(removals) - len(choices)
    fix = ", or ".join(choices) + f", or one of {others} other choices" * (others > 0)
    suspects = {*result.uncertain, *cell_names(frozenset().union(*removals))}
    message = f"these digits have no solution; removing {fix} restores one; {advice}"
    return replace(result, message=message, uncertain=tuple(sorted(suspects)))


def fewest_removals(grid: Grid, variant: Variant = Variant.CLASSIC) -> list[frozenset[Cell]]:
    """Every smallest set of cells without which the grid has a solution; none if too hard."""
    pairs, filled = [clash.cells for clash in clashes(grid, variant)], grid.filled
    trials: list[frozenset[Cell]] = [frozenset()]
    for _ in range(MOST_REMOVED + 1):
        puzzles = np.tile(grid.array, (len(trials), 1))
        puzzles[np.arange(len(trials))[:, None], np.array(list(map(list, trials)), int)] = 0
        solvable = np.flatnonzero(solve_many(puzzles, limit=1, threads=1, variant=variant).counts)
        if len(solvable):
            return sorted((trials[i] for i in solvable), key=sorted)
        larger: set[frozenset[Cell]] = set()
        for removed in trials:
            # One cell of each clash must go. With none left, any cell may be the cause.
            suspects = next((pair for pair in pairs if removed.isdisjoint(pair)), filled)
            larger.update(removed | {cell} for cell in suspects if cell not in removed)
            if len(larger) > MOST_TRIALS:
                return []
        trials = list(larger)
    return []
