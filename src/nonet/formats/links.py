"""Links to Sudoku sites. The puzzle is in the link itself, which is never opened."""

import base64
import json
import re
import string
import zlib
from collections.abc import Callable
from urllib.parse import unquote

from nonet.formats.cells import (
    digits_of,
    grid_of,
    mask_of,
    pieces,
    position_of,
    require_81,
    zeros,
)
from nonet.formats.items import MAX_UNPACKED, FormatError
from nonet.puzzle import CELLS, DIGITS, EMPTY, Grid, Position

_BASE36 = string.digits + string.ascii_lowercase
_BASE60 = string.digits + string.ascii_uppercase + string.ascii_lowercase[:24]
_ENTRY, _MARKS = 9, 18  # what SudokuWiki adds to an entry's digit, and to a mask of marks


def _short_code(grid: Grid) -> str:
    runs = re.findall(r"(\d)(0{0,5})", zeros(grid))
    return "".join(_BASE60[int(digit) + 10 * len(blanks)] for digit, blanks in runs)


def _read_givens(code: str) -> Position:
    """81 cells or a short code. A digit stands for itself in both."""
    runs = [divmod(_BASE60.index(c), 10) if c in _BASE60 else (0, c) for c in code]
    return Position(grid_of("".join(f"{digit}{'0' * blanks}" for blanks, digit in runs)))


def _read_sudokuwiki(code: str) -> Position:
    if code[:3].upper() != "S9B":
        return Position(grid_of(code))
    if not re.fullmatch(r"(?:[0-9A-Za-z]{2})*", code[3:]):
        raise FormatError("this SudokuWiki code is cut short or damaged: copy it again")
    numbers = [int("".join(pair), 36) for pair in pieces(code[3:], 2)]
    require_81(len(numbers))
    if max(numbers) > _MARKS + mask_of(DIGITS):
        raise FormatError("this SudokuWiki code holds a cell that is no digit or marks")
    givens = Grid.of(n if n in DIGITS else 0 for n in numbers)
    entries = Grid.of(n - _ENTRY if n - _ENTRY in DIGITS else 0 for n in numbers)
    marks = {cell: digits_of(n - _MARKS) for cell, n in enumerate(numbers) if n > _MARKS}
    return position_of(givens, entries, marks)


def sudokuwiki(position: Position) -> str:
    code = zeros(position.givens)
    if position.entries != EMPTY or position.marks:
        numbers = [
            given or (entry + _ENTRY if entry else _MARKS + mask_of(position.marks.get(i, DIGITS)))
            for i, given, entry in zip(
                CELLS, position.givens.digits, position.entries.digits, strict=True
            )
        ]
        code = "S9B" + "".join(_BASE36[n // 36] + _BASE36[n % 36] for n in numbers)
    return f"https://www.sudokuwiki.org/sudoku.htm?bd={code}"


def _read_sudokucoach_code(code: str) -> Position:
    try:
        packed = base64.b32hexdecode(code + "=" * (-len(code) % 8), casefold=True)
        unpacker = zlib.decompressobj()
        unpacked = unpacker.decompress(packed, MAX_UNPACKED)
        if len(unpacked) == MAX_UNPACKED:
            raise FormatError(f"this code unpacks to over {MAX_UNPACKED:,} bytes, the limit")
        if not unpacker.eof:  # only then has the checksum been checked
            raise EOFError
        state = json.loads(unpacked)
        if state.get("gridSize", 9) != 9:
            raise FormatError("this sudoku.coach puzzle is not 9x9")
        masks = (state.get("userCellCandidates") or "-" * 80).split("-")
        require_81(len(masks))
        marks = {cell: digits_of(int(mask or 0) >> 1) for cell, mask in enumerate(masks)}
        givens, entries = str(state["givenDigits"]), str(state.get("userDigits") or EMPTY)
    except FormatError:
        raise
    except ValueError, KeyError, AttributeError, EOFError, RecursionError, zlib.error:
        raise FormatError("this sudoku.coach code is cut short or damaged: copy it again") from None
    return position_of(grid_of(givens), grid_of(entries), marks)


def sudokucoach_code(position: Position) -> str:
    masks = (mask_of(position.marks.get(cell, ())) << 1 for cell in CELLS)
    state = {
        "gridSize": 9,
        "givenDigits": zeros(position.givens),
        "userDigits": zeros(position.entries),
        "userCellCandidates": "-".join(map(str, masks)),
    }
    packed = zlib.compress(json.dumps(state, separators=(",", ":")).encode())
    return "SCv7_32_" + base64.b32hexencode(packed).decode().rstrip("=").lower()


def sudokucoach(position: Position) -> str:
    return f"https://sudoku.coach/en/play/{zeros(position.givens)}"


def sudokuexchange(position: Position) -> str:
    return f"https://sudokuexchange.com/play/?s={zeros(position.givens)}"


def sudokupad(position: Position) -> str:
    return f"https://sudokupad.app/scf{_short_code(position.givens)}"


def _refuse_variant(_: str) -> Position:
    raise FormatError("this kind of SudokuPad link is not supported: give the 81 cells instead")


def _refuse_shortened(_: str) -> Position:
    raise FormatError(
        "a shortened link: only its server knows the puzzle, and nonet never goes online. "
        "Open it in a browser, then give the full link, the 81 cells or a screenshot"
    )


# Each pattern captures what its reader is given. The first that matches wins.
_READERS: dict[str, Callable[[str], Position]] = {
    r"SCv7_32_(\w*)": _read_sudokucoach_code,
    r"\b(S9B\w{100,})": _read_sudokuwiki,
    r"sudokuwiki\.org/\S{0,200}?[?&]bd=([\w.*-]*)": _read_sudokuwiki,
    r"sudokuexchange\.com/\S{0,200}?[?&]s=([\w.]*)": _read_givens,
    r"sudokupad\.app/(?:sudoku/|\?puzzleid=)?scf(\w*)": _read_givens,
    r"sudokupad\.app/(?:sudoku/|\?puzzleid=)?(fpuz|scl|ctc)\S{40}": _refuse_variant,
    r"(sudokupad\.app|crackingthecryptic\.com/sudoku|sudoku\.coach/\w+/s)/\w": _refuse_shortened,
    r"^\W*(?:https?://)?(tinyurl\.com|bit\.ly|t\.co|goo\.gl|is\.gd)/\w": _refuse_shortened,
}


def find_link(line: str) -> tuple[Callable[[str], Position], str] | None:
    """The reader for the link in `line`, and what to give it.

    A link that simply holds 81 cells, like sudoku.coach's, needs no reader of its own.
    """
    if "/" not in line and "S9B" not in line and "SCv7" not in line:  # spare prose the search
        return None
    line = unquote(line)
    for pattern, read in _READERS.items():
        if match := re.search(pattern, line, re.IGNORECASE):
            return read, match[1]
    return None
