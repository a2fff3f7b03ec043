"""What nonet says about one grid, in Python and as a JSON record."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from nonet.puzzle import EMPTY, Grid, Position, cell_name, parse_cell


class Status(StrEnum):
    SOLVED = "solved"
    NO_SOLUTION = "no_solution"
    MANY_SOLUTIONS = "many_solutions"
    UNSURE = "unsure"
    NO_GRID = "no_grid"
    ERROR = "error"


class Correction(NamedTuple):
    """A cell where the rules overrode the network's first choice."""

    cell: str
    seen: str
    read: str


@dataclass(slots=True)
class Result:
    """One grid of one input. Cells are named as in `r4c5`."""

    status: Status
    givens: Grid | None = None
    solution: Grid | None = None
    entries: Grid | None = None
    message: str | None = None
    marks: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    mistakes: tuple[str, ...] = ()
    uncertain: tuple[str, ...] = ()
    corrections: tuple[Correction, ...] = ()
    source: str | None = None
    index: int = 1
    page: int | None = None
    line: int | None = None

    @classmethod
    def of(cls, position: Position, status: Status, **fields: Any) -> Result:
        marks = {cell_name(cell): held for cell, held in sorted(position.marks.items())}
        return cls(status, position.givens, entries=position.entries, marks=marks, **fields)

    @property
    def position(self) -> Position:
        if self.givens is None:
            raise ValueError(f"this result holds no grid: {self.message}")
        marks = {parse_cell(name): held for name, held in self.marks.items()}
        return Position(self.givens, self.entries or EMPTY, marks)
