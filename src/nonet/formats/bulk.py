"""Plain lines to an array and back, compiled, with no Python object per puzzle.

The reader takes only lines that `oneline` reads the same way, and leaves the rest to it.
"""

import numpy as np
from numpy.typing import NDArray

from nonet.compiled import compiled_without_heap, subroutine
from nonet.formats.cells import BLANKS, GAPS, LONG_WORD
from nonet.formats.items import MAX_LINE, Block
from nonet.formats.source import Lines
from nonet.result import Status

type Bytes = NDArray[np.uint8]

LF, CR, SPACE, HASH, COLON, ZERO, CAPITAL_A, CAPITAL_Z = b"\n\r #:0AZ"
_BLANKS = np.frombuffer(BLANKS.encode(), np.uint8).copy()

# What a character is to a line. Before a puzzle, a WARY one may begin a link, JSON or the like.
GAP, END, WARY = 1, 2, 4
_KINDS = np.zeros(256, np.uint8)
_KINDS[list(GAPS.encode())] |= GAP
_KINDS[[LF, CR]] |= GAP | END
_KINDS[list(b"/[{(<`?%\0\x1b")] |= WARY

# What 81 characters hold.
DIGITS, EMPTIES, SPACES, OTHERS = map(np.uint8, (1, 2, 4, 8))
PUZZLE, SPACED = DIGITS | EMPTIES, DIGITS | SPACES


@subroutine
def _read_cells(text: Bytes, start: int, cells: Bytes, row: int) -> np.uint8:
    """Fill a row of `cells`, and say what they were read from. The loop vectorises."""
    held = np.uint8(0)  # bytes throughout, so that a vector holds the most
    for offset in range(0, 18, 17):  # two overlapping runs of 64 leave no odd cells over
        for step in range(64):
            i = np.uint64(offset + step)  # unsigned, or Numba allows for a negative index
            character = text[np.uint64(start) + i]
            digit = np.uint8(character - ZERO)
            is_digit, is_blank = np.uint8(digit - 1) < 9, False
            for j in range(len(_BLANKS)):
                is_blank |= character == _BLANKS[j]
            kind = SPACES if character == SPACE else OTHERS
            held = np.uint8(held | (DIGITS if is_digit else EMPTIES if is_blank else kind))
            cells[row, i] = digit if is_digit else np.uint8(0)
    return held


@subroutine
def _count_words(cells: Bytes, row: int) -> int:
    words = int(cells[row, 0] > 0)
    for i in range(80):
        words += (cells[row, i] == 0) & (cells[row, i + 1] > 0)
    return words


@subroutine
def _line_end(text: Bytes, i: int) -> int:
    while text[np.uint64(i)] != LF and text[np.uint64(i)] != CR:
        i += 1
    return i


@subroutine
def _read_line(text: Bytes, start: int, puzzles: Bytes, row: int) -> int:
    """Where the line ends, if it holds one plain puzzle; otherwise -1."""
    i, found = start, False
    if text[start] == COLON:  # HoDoKu's
        return -1
    while not _KINDS[text[i]] & END:
        if not found and _KINDS[text[i]] & WARY:
            return -1
        if _KINDS[text[i]] & GAP and i > start:
            i = _line_end(text, i) if found and text[i] == HASH else i + 1
            continue
        if i + 81 < len(text) and _KINDS[text[i + 81]] & GAP:
            held = _read_cells(text, i, puzzles, row + found)
            if i == start and _KINDS[text[i + 81]] & END:
                # With nine words or fewer it could be a row of pencil marks.
                spaced = held == SPACED and _count_words(puzzles, row) > 9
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


@compiled_without_heap
def _read_lines(
    text: Bytes, start: int, number: int, puzzles: Bytes, numbers: NDArray[np.int64]
) -> tuple[int, int]:
    """How many puzzles follow `start`, and where the last one's line ends."""
    count, i, end = 0, start, start
    while i < len(text):
        is_skipped = _KINDS[text[i]] & END or text[i] == HASH
        if text[i] == HASH and CAPITAL_A <= text[i + 1] <= CAPITAL_Z:  # perhaps #VALUE!
            break
        if is_skipped:
            i = _line_end(text, i)
        else:
            i = _read_line(text, i, puzzles, count)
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
    most = (len(text) - lines.start) // 82 + 2  # the row after the last is for scratch
    puzzles, numbers = np.empty((most, 81), np.uint8), np.empty(most, np.int64)
    count, end = _read_lines(text, lines.start, lines.number, puzzles, numbers)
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


@compiled_without_heap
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
