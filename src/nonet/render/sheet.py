"""Puzzles laid out for printing, with their answers on the last pages."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from nonet.puzzle import Grid, Position
from nonet.render.board import board
from nonet.render.pdf import pdf
from nonet.render.shapes import Frame, Ink, Line, Point, Shape, Text
from nonet.solver import solve_position

LAYOUTS = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3)}  # puzzles a page: across, down
ANSWERS = 3, 4
MOST_PUZZLES = 10_000
MARGIN, GUTTER, CAPTION = 40, 26, 20  # points


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"

    @property
    def frame(self) -> Frame:
        """In points."""
        return Frame(0, 0, 595, 842) if self is Paper.A4 else Frame(0, 0, 612, 792)


def sheet(puzzles: Sequence[Grid], per_page: int = 6, paper: Paper = Paper.A4) -> bytes:
    """A PDF of puzzles that each have one solution, numbered and with their levels."""
    from nonet.coach.rating import level_of  # loads the compiler, which `Paper` does not need

    questions, answers = [], []
    for number, givens in enumerate(puzzles, 1):
        result = solve_position(Position(givens))
        if not result.solution:
            raise ValueError(f"puzzle {number} has no single answer: {result.message}")
        questions.append((givens, f"{number}.  {level_of(givens).title()}"))
        answers.append((result.solution, f"Answer {number}"))
    frame = paper.frame
    pages = [*_pages(questions, *LAYOUTS[per_page], frame), *_pages(answers, *ANSWERS, frame)]
    return pdf(pages, frame, pitch=1)


def _pages(
    grids: list[tuple[Grid, str]], across: int, down: int, page: Frame
) -> Iterator[Iterator[Shape]]:
    width = (page.width - 2 * MARGIN + GUTTER) / across
    height = (page.height - 2 * MARGIN + GUTTER / 2) / down
    side = min(width - GUTTER, height - GUTTER / 2 - CAPTION)
    left = (page.width - (across - 1) * width - side) / 2

    def laid_out(some: list[tuple[Grid, str]]) -> Iterator[Shape]:
        for place, (grid, caption) in enumerate(some):
            x, y = left + place % across * width, MARGIN + CAPTION + place // across * height
            yield Text(caption, (x, y - 11), 10, Ink.RULE, align=0)
            yield from (_moved(shape, (x, y), side / 9) for shape in board(Position(grid)))

    count = across * down
    return (laid_out(grids[start : start + count]) for start in range(0, len(grids), count))


def _moved(shape: Shape, corner: Point, pitch: float) -> Shape:
    """A bare board has only rules and digits."""

    def at(point: Point) -> Point:
        return corner[0] + pitch * point[0], corner[1] + pitch * point[1]

    if isinstance(shape, Line):
        return shape._replace(points=tuple(map(at, shape.points)), width=shape.width * pitch)
    assert isinstance(shape, Text)
    return shape._replace(at=at(shape.at), size=shape.size * pitch)
