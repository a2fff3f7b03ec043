"""Plain lines to an array and back, compiled, with no Python object per puzzle.

The reader takes only lines that `oneline` reads the same way, and leaves the rest to it.
"""

import numpy as np
from numpy.typing import NDArray

from nonet.compiled import compiled, subroutine
from nonet.formats.cells import BLANKS, GAPS, LONG_WORD
from nonet.formats.items import MAX_LINE, Block
from nonet.formats.source import Lines
from nonet.result import Status

Bytes = NDArray[np.uint8]

LF, CR, SPACE, HASH, COLON, ZERO = b"\n\r #:0"
_BLANKS = tuple(map(np.uint8, BLANKS.encode()))

# What a character is to a line. Before a puzzle, a WARY one may begin a link, JSON or the like.
GAP, END, WARY = 1, 2, 4
_KINDS = np.zeros(256, np.uint8)
_KINDS[list(GAPS.encode())] |= GAP
_KINDS[[LF, CR]] |= GAP | END
_KINDS[list(b"/[{(<`?%\0\x1b")] |= WARY

# What 81 characters hold.
DIGITS, EMPTIES, SPACES, OTHERS = 1, 2, 4, 8
PUZZLE = DIGITS | EMPTIES


@subroutine
def _read_cells(characters: Bytes, cells: Bytes) -> int:
    """Fill `cells`, and say what they were read from. It has no branches, so it vectorises."""
    held = np.uint8(0)
    for i in range(81):
        character = characters[i]
        is_digit = np.uint8(character - ZERO - 1) < 9
        kind = SPACES if character == SPACE else OTHERS
        for blank in _BLANKS:
            kind = EMPTIES if character == blank else kind
        held = np.uint8(held | (DIGITS if is_digit else kind))
        cells[i] = character - ZERO if is_digit else 0
    return int(held)


@subroutine
def _count_words(cells: Bytes) -> int:
    words = int(cells[0] > 0)
    for i in range(80):
        words += (cells[i] == 0) & (cells[i + 1] > 0)
    return words


@subroutine
def _read_line(text: Bytes, start: int, puzzle: Bytes, spare: Bytes) -> int:
    """Where the line ends, if it holds one plain puzzle; otherwise -1."""
    i, found, in_comment = start, False, False
    if text[start] == COLON:  # HoDoKu's
        return -1
    while not _KINDS[text[i]] & END:
        if not found and _KINDS[text[i]] & WARY:
            return -1
        if _KINDS[text[i]] & GAP and i > start:
            in_comment |= found and text[i] == HASH
            i += 1
            continue
        if not in_comment and i + 81 < len(text) and _KINDS[text[i + 81]] & GAP:
            held = _read_cells(text[i : i + 81], spare if found else puzzle)
            if i == start and _KINDS[text[i + 81]] & END:
                # With nine words or fewer it could be a row of pencil marks.
                spaced = held == DIGITS | SPACES and _count_words(puzzle) > 9
                if held in (PUZZLE, DIGITS) or spaced:
                    return i + 81
            if held == PUZZLE and found:
                return -1
            if held in (PUZZLE, DIGITS):
                found |= held == PUZZLE
                i += 81
                continue
        word = i
        i += 1
        while not _KINDS[text[i]] & GAP and not _KINDS[text[word]] & GAP:
            if not found and _KINDS[text[i]] & WARY:
                return -1
            i += 1
        if not found and i - word >= LONG_WORD:
            return -1
    return i if found and i - start <= MAX_LINE else -1


@compiled
def _read_lines(
    text: Bytes, start: int, number: int, puzzles: Bytes, numbers: NDArray[np.int64], spare: Bytes
) -> tuple[int, int]:
    """How many puzzles follow `start`, and where the last one's line ends."""
    count, i, end = 0, start, start
    while i < len(text):
        is_skipped = text[i] == HASH or _KINDS[text[i]] & END
        if is_skipped:
            while not _KINDS[text[i]] & END:
                i += 1
        else:
            i = _read_line(text, i, puzzles[count], spare)
            if i < 0:
                break
        i += 2 if text[i] == CR and i + 1 < len(text) and text[i + 1] == LF else 1
        if not is_skipped:
            numbers[count] = number
            count, end = count + 1, i
        number += 1
    return count, end


def read_block(lines: Lines) -> Block | None:
    """The run of plain puzzles that starts at the current line, which `lines` then moves past."""
    text = np.frombuffer(lines.ascii, np.uint8)
    most = (len(text) - lines.start) // 82 + 1
    puzzles, numbers = np.empty((most, 81), np.uint8), np.empty(most, np.int64)
    spare = np.empty(81, np.uint8)
    count, end = _read_lines(text, lines.start, lines.number, puzzles, numbers, spare)
    if not count:
        return None
    lines.end, lines.number = end, int(numbers[count - 1])
    if 2 * count < most:  # a short run must not keep the whole buffer alive
        return Block(puzzles[:count].copy(), numbers[:count].copy())
    return Block(puzzles[:count], numbers[:count])


_ERROR, _NO_SOLUTION, _MANY_SOLUTIONS = (
    np.frombuffer(f"{status}\n".encode(), np.uint8)
    for status in (Status.ERROR, Status.NO_SOLUTION, Status.MANY_SOLUTIONS)
)


@subroutine
def _write_line(cells: Bytes, blank: int, line: Bytes) -> int:
    for i in range(81):
        line[i] = cells[i] + ZERO if cells[i] else blank
    line[81] = LF
    return 82


@subroutine
def _copy(word: Bytes, line: Bytes) -> int:
    for i in range(len(word)):
        line[i] = word[i]
    return len(word)


@compiled
def _write_lines(counts: NDArray[np.int64], grids: Bytes, blank: int, text: Bytes) -> int:
    end = 0
    for i in range(len(grids)):
        if counts[i] == 1:
            end += _write_line(grids[i], blank, text[end:])
        elif counts[i] > 1:
            end += _copy(_MANY_SOLUTIONS, text[end:])
        else:
            end += _copy(_ERROR if counts[i] else _NO_SOLUTION, text[end:])
    return end


def write_lines(grids: Bytes, blank: str, counts: NDArray[np.integer] | None = None) -> memoryview:
    """A line for each grid; its status instead, where there are `counts` and its own is not 1."""
    if counts is None:
        counts = np.ones(len(grids), np.int64)
    if counts.ndim != 1 or grids.shape != (len(counts), 81):
        raise ValueError(f"expected n counts and (n, 81) grids, not {counts.shape}, {grids.shape}")
    text = np.empty(82 * len(grids), np.uint8)
    grids = np.ascontiguousarray(grids, np.uint8)
    return text[: _write_lines(counts.astype(np.int64), grids, ord(blank), text)].data
