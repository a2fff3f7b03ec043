"""Help for a player, with no spoiler."""

from typing import TYPE_CHECKING

from nonet.api.reading import Board, Puzzle, result_of
from nonet.coach import check as coach
from nonet.puzzle import Variant, parse_cell
from nonet.result import Result

if TYPE_CHECKING:
    from nonet.coach.hints import Hint
    from nonet.coach.rating import Rating


def check(
    board: Board,
    *,
    givens: Puzzle | None = None,
    cell: str | None = None,
    variant: Variant | str = "classic",
) -> Result:
    """Which entries are wrong and how many cells remain, with no digit revealed.

    `board` is a result of `scan` or `solve`, a puzzle, or a picture, whose main grid is checked.
    A string is puzzle text; give a file as a `Path`.
    """
    asked = None if cell is None else parse_cell(cell)
    return coach.check(result_of(board, variant, givens), Variant(variant), asked)


def hint(board: Board, *, depth: int = 3, all: bool = False, givens: Puzzle | None = None) -> Hint:
    """The next logical step from the player's position, or with `all` every step to the end.

    `depth` 1 says only where to look, 2 adds the technique, and 3 gives the step.
    """
    from nonet.coach import hints

    return hints.hint(result_of(board, givens=givens), depth, whole_path=all)


def rate(board: Board, *, givens: Puzzle | None = None) -> Rating:
    """How hard the givens are, on Sudoku Explainer's scale, and which techniques they need."""
    from nonet.coach import rating

    return rating.rate(result_of(board, givens=givens))
