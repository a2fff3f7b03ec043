"""Help for a player, with no spoiler."""

from __future__ import annotations

from nonet.api.reading import Board, Puzzle, result_of
from nonet.coach import check as coach
from nonet.puzzle import Variant, parse_cell
from nonet.result import Result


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
