"""Puzzles on one line: plain, in a row of a table, or as HoDoKu writes them."""

import re

from nonet.formats.cells import (
    GAPS,
    LONG_WORD,
    candidates,
    flag_entries,
    foreign,
    grid_of,
    position_of,
    split_entries,
)
from nonet.formats.items import FormatError
from nonet.puzzle import Position

_WORD = re.compile(f"[^{re.escape(GAPS)}]{{{LONG_WORD},}}")
# A last blank right before a comment could as well be the gap after 80 cells.
_SPACED = re.compile(r"([1-9 ]{81})(?:$|\t|[,;]| #|(?<! )#| \d+\.\d)")
_HODOKU = re.compile(r":\d{4}[^:]*:[^:]*:([^:]*):?([^:]*)")
_SOLUTION_COLUMN = re.compile(r"\b(solutions?|answers?|solved)\b", re.IGNORECASE)


def names_a_solution_column(line: str) -> bool:
    return bool(_SOLUTION_COLUMN.search(line) and re.search(r"\w\W*[,;\t]\W*\w", line))


def grid_words(line: str) -> list[re.Match[str]]:
    """The words that are meant as whole grids, even if mistyped."""
    return [
        word
        for word in _WORD.finditer(line)
        if 10 * len(foreign(word[0]).replace("+", "")) < len(word[0])
        # Rules and the leaders in a table of contents have no digits.
        and (re.search("[0-9]", word[0]) or (word.start() < 2 and not word[0].strip(".")))
    ]


def _is_full(word: str) -> bool:
    return bool(re.fullmatch("[1-9]{81}", word))


def read_words(words: list[re.Match[str]], has_solutions: bool) -> Position:
    """The puzzle among a line's `grid_words`, wherever its solution stands."""
    puzzle = next((word for word in words if not _is_full(word[0])), words[0])
    if has_solutions and len(words) == 1 and _is_full(puzzle[0]) and puzzle[0] != puzzle.string:
        raise FormatError("a solution, but no puzzle beside it")
    position = _read_cells(puzzle[0])
    for word in () if has_solutions else words[words.index(puzzle) + 1 :]:
        is_puzzle = len(word[0]) == 81 and not foreign(word[0]) and not _is_full(word[0])
        if is_puzzle and "#" not in word.string[puzzle.end() : word.start()]:
            raise FormatError("more than one puzzle: put each on a line of its own")
    return position


def _read_cells(word: str) -> Position:
    if "+" not in word:
        return Position(grid_of(word))
    return Position(*split_entries(re.findall(r"\+[1-9]|.", word), "+"))


def spaced_cells(line: str) -> str | None:
    """The 81 cells of a line whose blank is a space."""
    match = _SPACED.match(line)
    return match[1] if match and len(match[1].split()) > 1 else None


def is_miscounted_spaced(line: str) -> bool:
    """Whether it would be such a line, at the right length. Editors strip trailing spaces."""
    is_sparse = "  " in line.strip() and len(line.replace(" ", "")) < 72
    return is_sparse and bool(re.fullmatch(f"[1-9 ]{{{LONG_WORD},}}", line))


def is_hodoku(line: str) -> bool:
    return bool(_HODOKU.match(line.strip()))


def read_hodoku(line: str) -> Position:
    """With any candidate deleted, every empty cell has its remaining candidates as marks."""
    match = _HODOKU.match(line.strip())
    assert match
    position, deleted = _read_cells(match[1]), set(match[2].split())
    if not all(re.fullmatch("[1-9]{3}", code) for code in deleted):
        raise FormatError("a deleted candidate is three digits: the digit, its row and its column")
    marks = {
        cell: tuple(digit for digit in digits if _code(digit, cell) not in deleted)
        for cell, digits in candidates(position.grid).items()
    }
    return position_of(position.givens, position.entries, marks if deleted else None)


def write_hodoku(position: Position) -> str:
    deleted = [
        _code(digit, cell)
        for cell, digits in candidates(position.grid).items()
        for digit in digits
        if digit not in position.marks.get(cell, digits)
    ]
    return f":0000:x:{''.join(flag_entries(position, '+'))}:{' '.join(deleted)}::"


def _code(digit: int, cell: int) -> str:
    return f"{digit}{cell // 9 + 1}{cell % 9 + 1}"
