"""The board that a request is about: a record as JSON, or else the main grid of any file."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Self

from fastapi import Depends, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from nonet.api.viewing import resumed
from nonet.known import Known
from nonet.puzzle import EMPTY, Grid, Position, Variant, cell_name, parse_cell
from nonet.result import Result, Status
from nonet.web import uploads
from nonet.web.guards import is_json

Cells = Annotated[str, Field(pattern=r"^[.0-9]{81}$", description="Row by row; . is empty.")]
CellName = Annotated[str, Field(pattern=r"^r[1-9]c[1-9]$")]
Digit = Annotated[int, Field(ge=1, le=9)]


class Board(BaseModel):
    """A position. A record can be sent back as it came; its other fields are ignored."""

    givens: Cells
    entries: Cells = str(EMPTY)
    marks: dict[CellName, set[Digit]] = {}
    status: Status | None = Field(None, description="Of the reading. `unsure` stays unsure.")
    uncertain: set[CellName] = Field(set(), description="Cells that nobody has confirmed.")

    @model_validator(mode="after")
    def _one_digit_a_cell(self) -> Self:
        if both := {*self.position.givens.filled} & {*self.position.entries.filled}:
            raise ValueError(f"{cell_name(min(both))} holds both a given and an entry")
        return self

    @property
    def position(self) -> Position:
        givens, entries = (Grid(cells.replace("0", ".")) for cells in (self.givens, self.entries))
        marks = {
            cell: tuple(sorted(held))
            for name, held in self.marks.items()
            if held and givens[cell := parse_cell(name)] == entries[cell] == "."
        }
        return Position(givens, entries, marks)


class Correction(BaseModel):
    cell: CellName
    seen: str
    read: str


class Record(BaseModel):
    """One grid, as `--json` prints it. Each route may add fields of its own."""

    model_config = ConfigDict(extra="allow")

    source: str | None
    index: int
    page: int | None
    status: Status
    message: str | None = Field(description="Unless solved: the cause, and what to do.")
    givens: Cells | None
    entries: Cells | None
    marks: dict[CellName, list[Digit]]
    solution: Cells | None
    mistakes: list[CellName]
    uncertain: list[CellName]
    corrections: list[Correction]
    corners: list[tuple[int, int]] | None = Field(description="Pixels, clockwise from r1c1.")


async def _subject(
    request: Request, content: uploads.Upload, variant: Variant = Variant.CLASSIC
) -> Callable[[], Result]:
    if not is_json(request):
        return lambda: uploads.read(content, Known(variant))[0]
    try:
        board = Board.model_validate_json(content)
    except ValidationError as error:
        faults = [fault | {"loc": ("body", *fault["loc"])} for fault in error.errors()]
        raise RequestValidationError(faults) from None
    return partial(resumed, board.position, variant, board.status, sorted(board.uncertain))


def classic_only(variant: Variant = Variant.CLASSIC) -> None:
    """Some techniques assume that the classic rules leave one solution, so would mislead."""
    if variant is not Variant.CLASSIC:
        raise HTTPException(422, "hints and ratings are for the classic rules only")


Subject = Annotated[Callable[[], Result], Depends(_subject)]  # slow, so call it on a worker
