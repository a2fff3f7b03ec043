"""What nonet says about one grid, in Python and as a JSON record."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from nonet.puzzle import EMPTY, Grid, Position, cell_name, parse_cell

if TYPE_CHECKING:
    from nonet.lattice import Lattice

NO_GRID = "no 9x9 Sudoku found: show the whole grid, sharp and fairly straight on"


class Status(StrEnum):
    SOLVED = "solved"
    NO_SOLUTION = "no_solution"
    MANY_SOLUTIONS = "many_solutions"
    UNSURE = "unsure"
    NO_GRID = "no_grid"
    ERROR = "error"
    SETTLED = "settled"  # by annealing, which does not know whether the solution is unique
    STUCK = "stuck"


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
    time: float | None = None  # seconds into a video
    lattice: Lattice | None = field(default=None, repr=False, compare=False)
    confidence: tuple[float, ...] | None = field(default=None, repr=False, compare=False)
    remaining: int | None = None  # empty cells, once checked
    count: int | None = None  # of solutions, up to the limit that was asked for

    @classmethod
    def of(cls, position: Position, status: Status, **more: Any) -> Result:
        marks = {cell_name(cell): held for cell, held in sorted(position.marks.items())}
        return cls(status, position.givens, entries=position.entries, marks=marks, **more)

    @classmethod
    def extending(cls, result: Result, **more: Any) -> Self:
        """For subclasses that add fields: the same result, with these too."""
        return cls(**{f.name: getattr(result, f.name) for f in fields(Result)} | more)

    @property
    def position(self) -> Position:
        if self.givens is None:
            raise ValueError(f"this result holds no grid: {self.message}")
        marks = {parse_cell(name): held for name, held in self.marks.items()}
        return Position(self.givens, self.entries or EMPTY, marks)

    @property
    def corners(self) -> list[list[int]] | None:
        """In pixels of the picture as displayed, from the corner of r1c1 along the first row."""
        return None if self.lattice is None else self.lattice.corners.round().astype(int).tolist()

    def unspoiled(self) -> Result:
        """The same position, with nothing that would give the answer away."""
        return replace(self, solution=None, mistakes=())

    def record(self) -> dict[str, Any]:
        """The fields as `--json` prints them."""
        record = {
            "source": self.source,
            "index": self.index,
            "page": self.page,
            "status": self.status.value,
            "message": self.message,
            "givens": self.givens,
            "entries": self.entries,
            "marks": {cell: list(held) for cell, held in self.marks.items()},
            "solution": self.solution,
            "mistakes": list(self.mistakes),
            "uncertain": list(self.uncertain),
            "corrections": [correction._asdict() for correction in self.corrections],
            "corners": self.corners,
        }
        optional = {name: getattr(self, name) for name in ("line", "time", "remaining", "count")}
        return record | {name: value for name, value in optional.items() if value is not None}

    def export(self, format: str = "line") -> str:
        """The position in one of the text forms, or as a link."""
        from nonet.formats import export

        return export(self.position, format)

    def remarks(self) -> list[str]:
        """What to say under the board."""
        said = [f"{self.status.replace('_', ' ')}: {self.message}"] if self.message else []
        return said + [f"Look again at: {', '.join(self.uncertain)}"] * bool(self.uncertain)

    def _repr_html_(self) -> str:
        from nonet.render.notebook import result_html

        return result_html(self)
