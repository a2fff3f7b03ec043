"""Positions out, in every form that can be read back."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from nonet.formats import links, opensudoku
from nonet.formats.cells import pieces, zeros
from nonet.formats.items import Block, Found
from nonet.formats.nested import write_ipuz
from nonet.formats.oneline import write_hodoku
from nonet.formats.pencilmarks import write_pencilmarks, write_sdx
from nonet.formats.reading import read_text
from nonet.puzzle import EMPTY, Position

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Format(StrEnum):
    LINE = "line"
    SDM = "sdm"
    CSV = "csv"
    SDK = "sdk"
    SS = "ss"
    QQWING = "qqwing"
    SPREADSHEET = "spreadsheet"
    LIST = "list"
    SDX = "sdx"
    PENCILMARKS = "pencilmarks"
    HODOKU = "hodoku"
    OPENSUDOKU = "opensudoku"
    OPENSUDOKU2 = "opensudoku2"
    IPUZ = "ipuz"
    SUDOKUWIKI = "sudokuwiki"
    SUDOKUCOACH = "sudokucoach"
    SUDOKUCOACH_CODE = "sudokucoach-code"
    SUDOKUEXCHANGE = "sudokuexchange"
    SUDOKUPAD = "sudokupad"


class _Form(NamedTuple):
    puzzle: Callable[[Position], str]
    head: str = ""
    between: str = ""
    foot: str = ""


def _rows(template: str, rule: str | None = None, blank: str = ".") -> _Form:
    """Nine rows, each filled into `template`, with a `rule` between bands."""

    def puzzle(position: Position) -> str:
        cells = [cell.replace(".", blank) for cell in position.givens]
        rows = [template.format(*row) for row in pieces(cells, 9)]
        return (f"\n{rule}\n" if rule else "\n").join(map("\n".join, pieces(rows, 3)))

    return _Form(puzzle, between="\n")


_FORMS = {
    Format.LINE: _Form(lambda position: position.givens),
    Format.SDM: _Form(lambda position: zeros(position.givens)),
    Format.CSV: _Form(lambda position: zeros(position.givens), head="puzzle\n"),
    Format.SDK: _rows("{}" * 9),
    Format.SS: _rows("|".join(["{}{}{}"] * 3), rule="-" * 11),
    Format.QQWING: _rows(" |".join([" {} {} {}"] * 3), rule="|".join(["-" * 7] * 3)),
    Format.SPREADSHEET: _rows("\t".join(["{}"] * 9), blank=""),
    Format.LIST: _Form(lambda position: str(position.givens.rows)),
    Format.SDX: _Form(write_sdx, between="\n"),
    Format.PENCILMARKS: _Form(write_pencilmarks, between="\n"),
    Format.HODOKU: _Form(write_hodoku),
    Format.OPENSUDOKU: _Form(opensudoku.write_game, opensudoku.HEAD, foot=opensudoku.FOOT),
    Format.OPENSUDOKU2: _Form(opensudoku.write_game_2, opensudoku.HEAD_2, foot=opensudoku.FOOT_2),
    Format.IPUZ: _Form(write_ipuz),
    Format.SUDOKUWIKI: _Form(links.sudokuwiki),
    Format.SUDOKUCOACH: _Form(links.sudokucoach),
    Format.SUDOKUCOACH_CODE: _Form(links.sudokucoach_code),
    Format.SUDOKUEXCHANGE: _Form(links.sudokuexchange),
    Format.SUDOKUPAD: _Form(links.sudokupad),
}
_BULK_BLANKS = {Format.LINE: ".", Format.SDM: "0", Format.CSV: "0"}


def _format(name: Format | str) -> Format:
    try:
        return Format(name)
    except ValueError:
        raise ValueError(f"{name!r} is not a format: choose from {', '.join(Format)}") from None


def write(positions: Iterable[Position | Block], format: Format | str) -> Iterator[str]:
    """The chunks of one document, each ending a line. With no positions there are none."""
    format = _format(format)
    form, chunk = _FORMS[format], None
    for chunk_number, chunk in enumerate(_chunks(positions, format)):
        yield (form.between if chunk_number else form.head) + chunk
    if chunk is not None and form.foot:
        yield form.foot


def _chunks(positions: Iterable[Position | Block], format: Format) -> Iterator[str]:
    for item in positions:
        if not isinstance(item, Block):
            yield _FORMS[format].puzzle(item) + "\n"
        elif format in _BULK_BLANKS:
            yield str(puzzle_lines(item.puzzles, format), "ascii")
        else:
            yield from _chunks((found.position for found in item.unpack()), format)


def export(position: Position, format: Format | str) -> str:
    """A whole document for one position, without the last line end."""
    return "".join(write([position], format)).removesuffix("\n")


def dropped(position: Position, format: Format | str) -> list[str]:
    """Which of "entries" and "marks" the form loses, found by reading it back."""
    format = _format(format)
    if position.entries == EMPTY and not position.marks:
        return []
    item = next(read_text(export(position, format)))
    kept = item.position if isinstance(item, Found) else Position(EMPTY)
    lost = {
        "entries": kept.entries != position.entries,
        "marks": any(
            {*kept.marks.get(cell, ())} != {*held} for cell, held in position.marks.items()
        ),
    }
    return [name for name, is_lost in lost.items() if is_lost]


def puzzle_lines(puzzles: NDArray[np.uint8], format: Format | str = Format.LINE) -> memoryview:
    """(n, 81) puzzles as the lines of `line`, `sdm` or `csv`, without a header."""
    from nonet.formats.bulk import write_lines

    if (blank := _BULK_BLANKS.get(_format(format))) is None:
        raise ValueError(f"only {', '.join(_BULK_BLANKS)} are written in bulk")
    return write_lines(puzzles, blank)


def answer_lines(counts: NDArray[np.integer], solutions: NDArray[np.uint8]) -> memoryview:
    """A line a puzzle: its solution, or `no_solution` (0), `many_solutions` or `error` (-1)."""
    from nonet.formats.bulk import write_lines

    return write_lines(solutions, ".", counts)
