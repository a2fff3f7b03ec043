"""One puzzle, with the player's work on it."""

from nonet.puzzle import Grid, Position, Variant, cell_names
from nonet.result import Result, Status
from nonet.solver.arrays import MALFORMED
from nonet.solver.batch import Method, solve_many
from nonet.solver.explain import why_many_solutions, why_no_solution


def solve_position(
    position: Position,
    variant: Variant | str = Variant.CLASSIC,
    method: Method | str = Method.LANES,
) -> Result:
    """Solve the givens and name the entries that differ, or else say why there is no answer."""
    givens, entries, variant = position.givens, position.entries, Variant(variant)
    (count,), (digits,) = solve_many([givens], variant=variant, method=method)
    if count == MALFORMED:
        return Result(Status.ERROR, message="a grid is 81 characters, each a digit or a dot")
    if count == 0:
        message = why_no_solution(givens, variant, method)
        return Result.of(position, Status.NO_SOLUTION, message=message)
    if count > 1:
        message = why_many_solutions(givens, variant, method)
        return Result.of(position, Status.MANY_SOLUTIONS, message=message)
    solution = Grid.of(digits.tobytes())
    mistakes = cell_names(cell for cell in entries.filled if entries[cell] != solution[cell])
    return Result.of(position, Status.SOLVED, solution=solution, mistakes=mistakes)
