"""Rows into grids. Where rows could make a grid in more than one way, that is an error."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from nonet.formats import sheets
from nonet.formats.cells import grid_of, miscount, position_of
from nonet.formats.items import MAX_ROWS, Fault, FormatError, Found, Likeness, attempt
from nonet.formats.pencilmarks import read_groups
from nonet.formats.rows import Row, Style
from nonet.puzzle import Position


class _Line(NamedTuple):
    number: int
    row: Row
    boxed: bool  # below a `*---*` rule, as on Simple Sudoku's clipboard


class Grids:
    """Takes rows one by one, and yields grids as soon as their bounds are certain."""

    def __init__(self) -> None:
        self.boxed = False
        self._run: list[_Line] = []  # the rows since the last blank line
        self._bands: list[list[_Line]] = []  # earlier runs, each too short for a grid
        self._held = 0
        self._stack: list[Found] = []  # a boxed grid, then each later view of it merged in

    def add(self, number: int, row: Row) -> None:
        self._run.append(_Line(number, row, self.boxed))
        self._held += 1
        if self._held > MAX_ROWS:
            self._run, self._bands = [], []
            raise FormatError(
                f"over {MAX_ROWS:,} rows with no sure end to a grid, the limit: "
                "put a title above each grid"
            )

    def pause(self) -> Iterator[Found | Fault]:
        """At a blank line, which may end a grid or only a band."""
        run, self._run = _without_rules(self._run), []
        if len(run) >= 9:
            yield from self._read_bands()
            yield from self._read(run)
        elif run:
            self._bands.append(run)

    def finish(self) -> Iterator[Found | Fault]:
        """At anything that no grid goes on after."""
        if self._held:
            yield from self.pause()
            yield from self._read_bands()
        yield from self._unstack()
        self.boxed = False

    def _read_bands(self) -> Iterator[Found | Fault]:
        bands, self._bands, self._held = self._bands, [], 0
        if bands and len(bands[0]) == 1 and len(bands[0][0].row.cells) != 9:
            yield from self._read(bands.pop(0))
        lines = [line for band in bands for line in band]
        ends = set(accumulate(map(len, bands)))
        if len(lines) < 18 or ends >= set(range(9, len(lines), 9)):
            yield from self._read(lines)
        else:
            yield from self._unstack()
            yield _miscounted(lines, f"{len(lines)} rows that do not fall into grids of 9")

    def _read(self, lines: list[_Line]) -> Iterator[Found | Fault]:
        for item, boxed in _read_rows(lines):
            if isinstance(item, Found) and (merged := _merge(self._stack, item.position)):
                self._stack.append(Found(merged, self._stack[0].line))
                continue
            yield from self._unstack()
            if isinstance(item, Found) and boxed:
                self._stack = [item]
            else:
                yield item

    def _unstack(self) -> list[Found]:
        stack, self._stack = self._stack, []
        return stack[-1:]


def _without_rules(run: list[_Line]) -> list[_Line]:
    """Nine dashes are a rule, unless a dash is this grid's blank."""
    cells = [set(line.row.cells) for line in run]
    blanks = set().union(*(row for row in cells if len(row) > 1))
    rules = [{symbol} for symbol in {"-", "_", "*"} - blanks]
    return [line for line, row in zip(run, cells, strict=True) if row not in rules]


def _read_rows(lines: list[_Line]) -> Iterator[tuple[Found | Fault, bool]]:
    """Each grid, and whether it was boxed."""
    if len(lines) % 9 == 1 and _is_number(first := lines[0].row):
        yield Fault(miscount(len(first.cells)), lines[0].number, Likeness.TITLE), False
        lines = lines[1:]
    try:
        starts = sheets.grid_starts([line.row.cells for line in lines])
    except FormatError as error:
        yield _miscounted(lines, str(error)), False
        return
    for start in starts:
        yield _read_grid(lines[start : start + 9]), lines[start].boxed


def _is_number(row: Row) -> bool:
    return row.style is Style.PLAIN and len(row.cells) != 9


def _miscounted(lines: Sequence[_Line], message: str) -> Fault:
    cells = sum(len(line.row.cells) for line in lines)
    if len(lines) == 1:
        message = miscount(cells)
    elif cells == 9 * len(lines):
        message = message.replace(" rows,", f" rows ({cells} cells),", 1)
    return Fault(message, lines[0].number, Likeness.of(cells))


def _read_grid(lines: Sequence[_Line]) -> Found | Fault:
    rows = [line.row for line in lines]
    try:
        table = sheets.crop([row.cells for row in rows])
    except FormatError as error:
        return Fault(str(error), lines[0].number)
    cells = [cell for row in table for cell in row]
    if odd := [i for i, row in enumerate(table) if len(row) != 9]:
        message = f"row {odd[0] + 1} has {len(table[odd[0]])} cells, not 9 ({len(cells)} in all)"
        likeness = Likeness.NEAR_MISS if len(odd) < 9 else Likeness.FRAGMENT
        return Fault(message, lines[odd[0]].number, likeness)
    return attempt(_position, rows, cells, line=lines[0].number)


def _position(rows: Sequence[Row], cells: list[str]) -> Position:
    if any(row.style is Style.GROUPS for row in rows):
        return read_groups(cells, framed=any(row.framed for row in rows))
    return Position(grid_of(cells))


def _merge(stack: Sequence[Found], view: Position) -> Position | None:
    """A paste stacks the givens, perhaps the current values, then perhaps the candidates."""
    if not stack:
        return None
    known, has_values = stack[-1].position, len(stack) > 1
    if known.marks or (has_values and not view.marks):
        return None
    grid = view.grid
    shown = {cell: (int(grid[cell]),) for cell in grid.filled} | dict(view.marks)
    values = known.grid
    if any(shown.get(cell) != (int(values[cell]),) for cell in values.filled):
        return None
    if has_values:  # any other lone digit is a candidate
        return position_of(known.givens, values, shown)
    return position_of(known.givens, grid, view.marks)
