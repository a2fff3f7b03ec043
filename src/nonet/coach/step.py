"""A step as the player is shown it: in full, by its technique, or only by where to look."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import Any, NamedTuple

from nonet.coach import phrases
from nonet.coach.board import Candidate, grid_of, house_of, marks_of
from nonet.coach.finding import Finding
from nonet.coach.wording import sentence
from nonet.puzzle import BOXES, Grid, House, Position, cell_name, cell_names, parse_cell

WHERE, WHAT, ALL = DEPTHS = range(1, 4)
MISTAKE = "Mistake"

type Digit = tuple[str, int]  # in a cell, as in ("r1c3", 4)


class Link(NamedTuple):
    """Strong: if the start is false, the end is true. Weak: if it is true, the end is false."""

    start: Digit
    end: Digit
    strong: bool


@dataclass(frozen=True, slots=True)
class Step:
    """Below depth 3, `cells` are only where to look and nothing else shows the answer."""

    text: str
    cells: tuple[str, ...]
    position: Position = field(repr=False)  # at depth 3, its marks are the candidates
    technique: str | None = None
    rating: float | None = None
    placements: tuple[Digit, ...] = ()
    eliminations: tuple[Digit, ...] = ()
    houses: tuple[House, ...] = field(default=(), repr=False)
    pattern: tuple[Digit, ...] = field(default=(), repr=False)
    denied: tuple[Digit, ...] = field(default=(), repr=False)  # what a chain takes as false
    links: tuple[Link, ...] = field(default=(), repr=False)

    def __str__(self) -> str:
        return f"{self.technique}: {self.text}" if self.pattern else self.text

    def candidates(self, cell: str) -> tuple[int, ...]:
        return self.position.marks.get(parse_cell(cell), ())

    def record(self) -> dict[str, Any]:
        return {
            "technique": self.technique,
            "rating": self.rating,
            "placements": list(map(list, self.placements)),
            "eliminations": list(map(list, self.eliminations)),
            "cells": list(self.cells),
            "text": self.text,
        }

    def _repr_html_(self) -> str:
        from nonet.render.notebook import step_html

        return step_html(self)


def told(finding: Finding, givens: Grid) -> Step:
    pattern, grid = finding.pattern(), grid_of(finding.board)
    entries = Grid("".join("." if a == b else a for a, b in zip(grid, givens, strict=True)))
    return Step(
        sentence(finding),
        cell_names({candidate // 9 for candidate in pattern}),
        Position(givens, entries, marks_of(finding.board)),
        finding.technique,
        finding.rating,
        _digits(finding.placed),
        _digits(sorted(finding.removed)),
        _houses(finding),
        _digits(pattern),
        _digits(claim >> 1 for claim, _ in finding.nodes if not claim & 1),
        tuple(_links(finding)),
    )


def veiled(finding: Finding, position: Position, depth: int) -> Step:
    """Only whole houses are named, and never a digit."""
    pattern = finding.pattern()
    start = pattern[:1] if finding.nodes else pattern
    houses = _houses(finding) or _boxes(start)
    where = phrases.houses(houses)
    cells = cell_names({cell for house in houses for cell in house.cells})
    if depth == WHERE:
        return Step(f"Look at {where}.", cells, position, houses=houses)
    name = finding.technique
    article = "an" if name[0] in "AX" else "a"
    thing = name if name.endswith(("Pointing", "Claiming")) else f"{article} {name}"
    starting = ", starting" * (start != pattern and not _houses(finding))
    text = f"Look for {thing}{starting} in {where}."
    return Step(text, cells, position, name, finding.rating, houses=houses)


def mistake(wrong: tuple[str, ...], position: Position) -> Step:
    verdict = "is wrong: erase it" if len(wrong) == 1 else "are wrong: erase them"
    return Step(f"{phrases.listed(wrong)} {verdict} first.", wrong, position, MISTAKE, 0.0)


def _digits(candidates: Iterable[Candidate]) -> tuple[Digit, ...]:
    return tuple((cell_name(candidate // 9), candidate % 9 + 1) for candidate in candidates)


def _houses(finding: Finding) -> tuple[House, ...]:
    """The few that hold the pattern, if it is that kind of pattern."""
    choices = finding.bases + finding.goals
    if finding.covers and choices[0] < 81:  # a naked subset
        choices = finding.covers
    houses = tuple(dict.fromkeys(house_of(choice) for choice in choices if choice >= 81))
    simple = min(choices) >= 81 and len(houses) <= 4 and not finding.inner
    return houses if simple and not any(causes for _, causes in finding.nodes) else ()


def _boxes(candidates: list[Candidate]) -> tuple[House, ...]:
    cells = {candidate // 9 for candidate in candidates}
    return tuple(box for box in BOXES if cells.intersection(box.cells))


def _links(finding: Finding) -> Iterable[Link]:
    pairs = [(cause, claim) for claim, causes in finding.nodes for cause in causes]
    if not pairs and not finding.inner:  # each group follows from the one before
        groups = finding.groups()
        groups += groups[:1] * finding.is_loop
        pairs = [pair for before, after in pairwise(groups) for pair in product(before, after)]
    for cause, claim in dict.fromkeys(pairs):
        start, end = _digits((cause >> 1, claim >> 1))
        yield Link(start, end, strong=bool(claim & 1))
