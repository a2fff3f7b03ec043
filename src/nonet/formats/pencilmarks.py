"""Grids whose cells are groups of digits: SudoCue's .sdx and the pencil-mark grid of forums."""

from collections.abc import Sequence

from nonet.formats.cells import (
    candidates,
    flag_entries,
    pieces,
    position_of,
    split_entries,
)
from nonet.formats.items import FormatError
from nonet.puzzle import CELLS, DIGITS, PEERS, Cell, Position, cell_name


def unplaced(groups: Sequence[str]) -> set[Cell]:
    """The cells whose lone digit is only a mark, because a peer still has it as a candidate."""
    return {
        cell
        for cell in CELLS
        if len(groups[cell]) == 1
        and any(len(groups[peer]) > 1 and groups[cell] in groups[peer] for peer in PEERS[cell])
    }


def read_groups(groups: Sequence[str], framed: bool) -> Position:
    long = [cell for cell in CELLS if len(groups[cell]) > 1]
    if "." in groups and len(long) == 1 and groups[long[0]].isdecimal():
        raise FormatError(
            f"{cell_name(long[0])} holds {groups[long[0]]}, so there are "
            f"{80 + len(groups[long[0]])} cells, not 81. If these are marks, write 0 for a blank"
        )
    is_sdx = not framed or any(group.startswith("u") for group in groups)
    lone_marks = set() if is_sdx else unplaced(groups)
    marks = {
        cell: tuple(map(int, group))
        for cell, group in enumerate(groups)
        if group.isdecimal() and (len(group) > 1 or cell in lone_marks)
    }
    values = ["" if cell in marks else group for cell, group in enumerate(groups)]
    return position_of(*split_entries(values, "u"), marks)


def _group(digits: Sequence[int]) -> str:
    return "".join(map(str, digits))


def write_sdx(position: Position) -> str:
    groups = flag_entries(position, "u")
    for cell in candidates(position.grid):
        marks = position.marks.get(cell, ())
        groups[cell] = _group(marks if len(marks) > 1 else DIGITS)  # a lone digit is a given
    return "\n".join(" ".join(row) for row in pieces(groups, 9))


def write_pencilmarks(position: Position) -> str:
    """The form has no entries, and would lose a given that a peer has as a mark."""
    groups = list(position.givens)
    open_cells = candidates(position.givens)
    for cell, legal in open_cells.items():
        marks = [digit for digit in position.marks.get(cell, ()) if digit in legal]
        groups[cell] = _group(marks or legal) or "0"
    for cell in open_cells.keys() - unplaced(groups):
        if len(groups[cell]) == 1:  # it would be read as a given
            groups[cell] = "0"
    widths = [max(map(len, groups[column::9])) for column in range(9)]
    padded = [group.ljust(widths[cell % 9]) for cell, group in enumerate(groups)]
    boxes = [f" {'  '.join(box)} " for box in pieces(padded, 3)]
    rows = [f"|{'|'.join(row)}|" for row in pieces(boxes, 3)]
    top, middle, bottom = (
        edge + joint.join("-" * len(box) for box in boxes[:3]) + edge
        for edge, joint in ("..", ":+", "''")
    )
    return "\n".join([top, *rows[:3], middle, *rows[3:6], middle, *rows[6:], bottom])
