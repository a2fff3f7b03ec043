"""Where the grid lies in a spreadsheet, whose margins look just like its empty cells."""

from collections.abc import Sequence

from nonet.formats.cells import BLANKS
from nonet.formats.items import FormatError

type Table = list[list[str]]


def _window(filled: Sequence[bool], unit: str) -> int:
    """The start of the only nine rows, or columns, that hold everything."""
    count = sum(filled)
    starts = [start for start in range(len(filled) - 8) if sum(filled[start : start + 9]) == count]
    if not starts:
        raise FormatError(f"{len(filled)} {unit}s, but a puzzle has 9")
    if len(starts) > 1:
        raise FormatError(
            f"{len(filled)} {unit}s, and the empty ones at the edge may or may not belong to the "
            f"grid: keep exactly 9 {unit}s, or write 0 for a blank"
        )
    return starts[0]


def grid_starts(table: Table) -> Sequence[int]:
    """The first row of each grid."""
    filled = [any(row) for row in table]
    if len(table) == 9 or (all(filled) and len(table) % 9 == 0):
        return range(0, len(table), 9)
    if not any(filled):
        return ()
    if "".join(table[filled.index(True)]) in ("123456789", "012345678"):
        raise FormatError(f"{len(table)} rows, but a puzzle has 9: remove any row of headings")
    starts = [i for i, row in enumerate(filled) if row and not (i and filled[i - 1])]
    if sum(filled) == 9 * len(starts) and all(sum(filled[i : i + 9]) == 9 for i in starts):
        return starts
    return [_window(filled, "row")]


def without_last_separators(table: Table) -> Table:
    """Where blanks are written out, an empty last field is not one."""
    if not any(cell and cell in BLANKS for row in table for cell in row):
        return table
    return [row[: max((i + 1 for i, cell in enumerate(row) if cell), default=9)] for row in table]


def crop(table: Table) -> Table:
    """Nine rows without their margins. Rows of unequal length are left for the caller to refuse."""
    table = without_last_separators(table)
    widths = {len(row) for row in table}
    if len(widths) > 1 or widths.pop() <= 9:
        return table
    start = _window([any(column) for column in zip(*table, strict=True)], "column")
    return [row[start : start + 9] for row in table]
