"""A position, and what a result has to say about it, as shapes."""

from collections.abc import Iterator

from nonet.puzzle import CELLS, Position, cell_name
from nonet.render.shapes import Disc, Ink, Line, Ring, Shape, Text, mark_place, within
from nonet.result import Result

DIGIT_SIZE, MARK_SIZE = 0.7, 0.26


def rules() -> Iterator[Shape]:
    for i in range(10):
        width, opacity = (0.014, 0.6) if i % 3 else (0.045, 1)
        yield Line(((i, 0), (i, 9)), Ink.RULE, width, opacity=opacity)
        yield Line(((0, i), (9, i)), Ink.RULE, width, opacity=opacity)


def board(position: Position) -> Iterator[Shape]:
    yield from rules()
    for cell in position.givens.filled:
        yield Text(position.givens[cell], within(cell), DIGIT_SIZE, Ink.GIVEN, bold=True)
    for cell in position.entries.filled:
        yield Text(position.entries[cell], within(cell), DIGIT_SIZE, Ink.ENTRY)
    for cell, held in position.marks.items():
        for digit in held:
            yield Text(str(digit), mark_place(cell, digit), MARK_SIZE, Ink.MARK)


def annotations(result: Result) -> Iterator[Shape]:
    """Any solution written into the empty cells, and mistakes and doubts ringed."""
    grid = result.position.grid
    for cell in CELLS:
        answer = result.solution[cell] if result.solution else ""
        if answer and grid[cell] == ".":
            yield Text(answer, within(cell), DIGIT_SIZE, Ink.SOLVED, bold=True)
        if cell_name(cell) in result.mistakes:
            ink, badge = Ink.MISTAKE, answer or "!"
        elif cell_name(cell) in result.uncertain:
            ink, badge = Ink.DOUBT, "?"
        else:
            continue
        corner = within(cell, 0.83, 0.17)
        yield Ring(within(cell), 0.43, ink)
        yield Disc(corner, 0.2, ink)
        yield Text(badge, corner, 0.34, Ink.PAPER, bold=True)
