"""The characters that stand for cells, and positions built from them."""

from collections.abc import Iterable, Mapping, Sequence

from nonet.formats.items import FormatError
from nonet.puzzle import CELLS, DIGITS, EMPTY, PEERS, Cell, Grid, Position, cell_name

BLANKS = "0.Xx*_-"
SYMBOLS = "123456789" + BLANKS
GAPS = " \t,;:|\"'`#=/()[]<>"  # what may stand between a one-line puzzle and its neighbours
LONG_WORD = 41  # a word of cells this long is over half a puzzle, so it is meant as one

_TO_DOTS = str.maketrans(dict.fromkeys(BLANKS + " ", "."))
_WITHOUT_SYMBOLS = str.maketrans("", "", SYMBOLS)

type Marks = Mapping[Cell, tuple[int, ...]]


def foreign(text: str) -> str:
    """The characters of `text` that are not cells."""
    return text.translate(_WITHOUT_SYMBOLS)


def miscount(count: int) -> str:
    return f"{count} cell{'s' * (count != 1)}, but a puzzle has 81"


def require_81(count: int) -> None:
    if count != 81:
        raise FormatError(miscount(count))


def grid_of(cells: Sequence[str]) -> Grid:
    """The grid of 81 cells. A space or an empty string is a blank too."""
    require_81(len(cells))
    text = cells if isinstance(cells, str) else "".join(cell or "." for cell in cells)
    if len(text) != 81 or foreign(text).strip(" "):
        cell = next(cell for cell in CELLS if cells[cell] not in {*SYMBOLS, "", " "})
        raise FormatError(f"{cell_name(cell)} holds {cells[cell][:20]!r}, not a digit or a blank")
    return Grid(text.translate(_TO_DOTS))


def position_of(givens: Grid, values: Grid = EMPTY, marks: Marks | None = None) -> Position:
    """The position whose entries are those `values` that are not givens.

    Apps keep marks under a filled cell, and write all nine for none; neither counts.
    """
    for cell in givens.filled:
        if values[cell] not in (".", givens[cell]):
            raise FormatError(f"{cell_name(cell)} holds both a given and another digit")
    entries = Grid("".join(values[cell] if givens[cell] == "." else "." for cell in CELLS))
    held = {
        cell: tuple(sorted(set(digits)))
        for cell, digits in (marks or {}).items()
        if givens[cell] == values[cell] == "." and 0 < len(set(digits)) < 9
    }
    return Position(givens, entries, held)


def split_entries(cells: Sequence[str], flag: str) -> tuple[Grid, Grid]:
    """Givens and entries, from cells in which an entry has `flag` before it."""
    givens = ["" if cell.startswith(flag) else cell for cell in cells]
    entries = [cell[1:] if cell.startswith(flag) else "" for cell in cells]
    return grid_of(givens), grid_of(entries)


def flag_entries(position: Position, flag: str) -> list[str]:
    pairs = zip(position.givens, position.entries, strict=True)
    return [given if entry == "." else flag + entry for given, entry in pairs]


def candidates(grid: Grid) -> dict[Cell, tuple[int, ...]]:
    """For each empty cell, the digits that no peer holds."""
    digits = grid.digits
    return {
        cell: tuple(sorted(set(DIGITS) - {digits[peer] for peer in PEERS[cell]}))
        for cell in CELLS
        if not digits[cell]
    }


def mask_of(digits: Iterable[int]) -> int:
    """Bit d - 1 for each digit d."""
    return sum(1 << digit - 1 for digit in digits)


def digits_of(mask: int) -> tuple[int, ...]:
    return tuple(digit for digit in DIGITS if mask >> digit - 1 & 1)


def zeros(grid: Grid) -> str:
    return grid.replace(".", "0")


def pieces(cells: Sequence[str], size: int) -> list[Sequence[str]]:
    return [cells[start : start + size] for start in range(0, len(cells), size)]
