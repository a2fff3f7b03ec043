"""Puzzles and answers in bulk, as the solvers take and give them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

type Puzzles = NDArray[np.uint8]  # (n, 81), 0 for empty; contiguous and read-only

MALFORMED, UNDECIDED = -1, -2  # counts; only a search that may give up gives the second
NOT_A_CELL = 255


class Batch(NamedTuple):
    counts: NDArray[np.int64]  # (n,): solutions up to the limit, or -1 for a malformed puzzle
    solutions: NDArray[np.uint8]  # (n, 81): zeros unless the count is 1

    @classmethod
    def unfilled(cls, size: int) -> Batch:
        return cls(np.empty(size, np.int64), np.empty((size, 81), np.uint8))


def digit_table(blanks: str) -> bytes:
    """A table for `bytes.translate`, from characters to digits."""
    digits = {str(digit): digit for digit in range(1, 10)} | dict.fromkeys(blanks, 0)
    return bytes(digits.get(chr(code), NOT_A_CELL) for code in range(256))


_TO_DIGITS = digit_table("0.Xx*_- ")


def as_puzzles(puzzles: NDArray[Any] | Iterable[str] | Iterable[Sequence[int]]) -> Puzzles:
    """Whatever `solve_many` takes, as an array. A malformed puzzle gets a cell above 9."""
    if isinstance(puzzles, str | bytes):
        raise TypeError("expected several puzzles, not one string: put it in a list")
    if isinstance(puzzles, np.ndarray) and puzzles.dtype.kind not in "OTU":
        return _from_numbers(puzzles)
    items: list[Any] = list(puzzles)
    if not items or isinstance(items[0], str):
        return _from_strings(items)
    return _from_numbers(np.array(items))


def _from_strings(lines: list[str]) -> Puzzles:
    if set(map(len, lines)) != {81}:
        lines = [str.rstrip(line, "\r\n") for line in lines]
        lines = [line if len(line) == 81 else "?" * 81 for line in lines]
    digits = "".join(lines).encode("ascii", "replace").translate(_TO_DIGITS)
    return np.frombuffer(digits, np.uint8).reshape(-1, 81)


def _from_numbers(numbers: NDArray[Any]) -> Puzzles:
    if numbers.dtype.kind not in "iu":
        raise TypeError(f"puzzles must be strings or integers, not {numbers.dtype}")
    if numbers.shape[1:] != (81,):
        raise ValueError(f"puzzles must have the shape (n, 81), not {numbers.shape}")
    if numbers.itemsize > 1:  # a plain cast would take 257 for 1
        numbers = np.where((numbers < 0) | (numbers > 9), NOT_A_CELL, numbers)
    puzzles = np.ascontiguousarray(numbers, np.uint8).view()
    puzzles.setflags(write=False)  # Numba would compile once for each kind
    return puzzles
