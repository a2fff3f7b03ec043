"""A hint as shapes, to lay over a board or a photo. A step draws only what it holds."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from nonet.puzzle import House, parse_cell
from nonet.render.board import DIGIT_SIZE, MARK_SIZE, annotations
from nonet.render.shapes import (
    Box,
    Disc,
    Ink,
    Line,
    Point,
    Shape,
    Text,
    between,
    mark_place,
    within,
)
from nonet.result import Result

if TYPE_CHECKING:
    from nonet.coach.step import Digit, Link, Step

MOST_STEPS = 3  # in one picture
MOST_LINKS = 40
SPOT = 0.145  # the radius of a candidate's highlight


def shapes(hint: Result) -> list[Shape]:
    """A short hint whole, and of a longer one its first step. Mistakes and doubts are ringed."""
    steps: Sequence[Step] = getattr(hint, "steps", ())
    plain = len(steps) <= MOST_STEPS and not any(step.links for step in steps)
    one_digit = not any(step.placements for step in steps[:-1])
    shown = () if hint.mistakes else steps if plain and one_digit else steps[:1]
    return [*step_shapes(*shown), *(annotations(hint) if hint.givens else ())]


def step_shapes(*steps: Step) -> Iterator[Shape]:
    """Of steps that follow one another."""
    placed = {placement for step in steps for placement in step.placements}
    removed = {removal for step in steps for removal in step.eliminations}
    pattern = {candidate for step in steps for candidate in step.pattern}
    links = [link for step in steps if len(step.links) <= MOST_LINKS for link in step.links]
    false = {candidate for step in steps for candidate in step.denied}
    linked = {end for link in links for end in link[:2]}
    opened = {cell for cell, _ in (pattern | removed) - placed | linked}  # show their candidates

    for cell in sorted(opened | {cell for cell, _ in placed}):  # over the player's own marks
        yield Box(within(parse_cell(cell), 0.04, 0.04), (0.92, 0.92), Ink.PAPER, 0.92)
    for house in dict.fromkeys(house for step in steps for house in step.houses):
        yield _wash(house)
    for cell in sorted({cell for cell, _ in pattern}):
        yield Box(within(parse_cell(cell), 0.03, 0.03), (0.94, 0.94), Ink.PATTERN, 0.24)
    yield from map(_arrow, links)
    for cell in sorted(opened):
        for digit in steps[0].candidates(cell):
            candidate = cell, digit
            ink = Ink.LINK if candidate in false else Ink.SOLVED if candidate in pattern else None
            yield from _candidate(candidate, Ink.MISTAKE if candidate in removed else ink)
    for cell, digit in sorted(placed):
        if cell in opened:
            yield from _candidate((cell, digit), Ink.ENTRY)
        else:
            yield Text(str(digit), within(parse_cell(cell)), DIGIT_SIZE, Ink.SOLVED, bold=True)


def _wash(house: House) -> Box:
    (left, top), (right, bottom) = within(house.cells[0], 0, 0), within(house.cells[-1], 1, 1)
    return Box((left, top), (right - left, bottom - top), Ink.PATTERN, 0.2)


def _place(candidate: Digit) -> Point:
    return mark_place(parse_cell(candidate[0]), candidate[1])


def _candidate(candidate: Digit, ink: Ink | None) -> Iterator[Shape]:
    x, y = at = _place(candidate)
    if ink:
        yield Disc(at, SPOT, ink)
    if ink is Ink.MISTAKE:  # struck through, for those who cannot tell it by its colour
        yield Line(((x - SPOT, y + SPOT), (x + SPOT, y - SPOT)), ink, 0.04)
    yield Text(str(candidate[1]), at, MARK_SIZE, Ink.PAPER if ink else Ink.MARK, bold=bool(ink))


def _arrow(link: Link) -> Line:
    """Bowed a little, to pass beside the candidates that lie between its ends."""
    start, end = _place(link.start), _place(link.end)
    length = math.dist(start, end)
    (x, y), bow = between(start, end, 0.5), min(0.08, 0.25 / length)
    bend = x + bow * (end[1] - start[1]), y - bow * (end[0] - start[0])
    gap = min(1.9 * SPOT / length, 0.8)
    points = between(start, bend, gap), bend, between(end, bend, gap)
    return Line(points, Ink.LINK, 0.028, dashed=not link.strong, arrow=length > 0.9, opacity=0.85)
