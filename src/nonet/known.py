"""What the user knows about a puzzle, over and above what its picture or text shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from nonet.puzzle import CELLS, Cell, Grid, Position, Variant, cell_names, parse_cell


class OtherPuzzleError(ValueError):
    """The starting puzzle that was supplied is not the one on the board."""

    def __init__(self, cells: list[Cell]) -> None:
        names = ", ".join(cell_names(cells)[:8]) + " and more" * (len(cells) > 8)
        super().__init__(f"the board differs from the starting puzzle at {names}")


@dataclass(frozen=True)
class Known:
    variant: Variant = Variant.CLASSIC
    cells: Mapping[Cell, int] = field(default_factory=dict)  # what they really hold; 0 is empty
    givens: Grid | None = None  # the starting puzzle, so every other digit is an entry
    corners: Sequence[Sequence[float]] | None = None  # of the grid in a picture, roughly

    def applied_to(self, position: Position) -> Position:
        if not self.cells and self.givens is None:
            return position
        givens, entries = bytearray(position.givens.digits), bytearray(position.entries.digits)
        for cell, digit in self.cells.items():
            (entries if entries[cell] else givens)[cell] = digit
        if self.givens is not None:
            shown = bytes(map(max, givens, entries, strict=True))
            givens = bytearray(self.givens.digits)
            if differing := [c for c in self.givens.filled if shown[c] not in (0, givens[c])]:
                raise OtherPuzzleError(differing)
            entries = bytearray(0 if givens[cell] else shown[cell] for cell in CELLS)
        marks = {c: held for c, held in position.marks.items() if not givens[c] + entries[c]}
        return Position(Grid.of(givens), Grid.of(entries), marks)


def parse_cells(cells: Mapping[str, int | str]) -> dict[Cell, int]:
    """From `{"r4c5": 6, "r4c6": "."}`."""
    for name, digit in cells.items():
        if str(digit) not in tuple(".0123456789"):
            raise ValueError(f"{name} cannot hold {digit!r}: give a digit, or . for empty")
    return {parse_cell(name): int(str(digit).replace(".", "0")) for name, digit in cells.items()}
