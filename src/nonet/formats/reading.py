"""Text in, puzzles out: what is worth reporting of all that the scanner sees."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from nonet.formats.items import (
    MAX_DOCUMENT,
    MAX_PREAMBLE,
    Fault,
    Item,
    Likeness,
    Unreadable,
)
from nonet.formats.scanner import Scanner
from nonet.formats.source import CHUNK, Lines, decode

MAX_NEAR_MISSES = 20  # more, and never a puzzle, is some other file of digits


def read_text(text: str) -> Iterator[Item]:
    """Every puzzle in `text`, lazily and in order. Yields at least one item."""
    return _read(text[start : start + CHUNK] for start in range(0, len(text), CHUNK))


def read_stream(stream: BinaryIO) -> Iterator[Item]:
    """Like `read_text`, for bytes in any common encoding, in constant memory."""
    return _read(decode(stream))


def _read(chunks: Iterable[str]) -> Iterator[Item]:
    lines = Lines(chunks)
    scanned = iter(Scanner(lines))
    # Faults wait for the first puzzle: without one, a single message says it all.
    faults: list[Fault] = []
    for item in scanned:
        if not isinstance(item, Fault):
            yield from (fault.report() for fault in faults if fault.likeness >= Likeness.FRAGMENT)
            yield item
            break
        faults.append(item)
        if len(faults) >= MAX_PREAMBLE or lines.characters > MAX_DOCUMENT:
            yield from _no_puzzle(faults, lines, f" up to line {lines.number:,}")
            return
    else:
        yield from _no_puzzle(faults, lines, "")
    for item in scanned:
        if not isinstance(item, Fault):
            yield item
        elif item.likeness >= Likeness.FRAGMENT:
            yield item.report()


def _no_puzzle(faults: list[Fault], lines: Lines, extent: str) -> list[Unreadable]:
    near_misses = [fault for fault in faults if fault.likeness is Likeness.NEAR_MISS]
    closest = max(faults, key=lambda fault: fault.likeness, default=None)
    if lines.is_binary and not near_misses:
        return [Unreadable("this is binary data, not text", None)]
    if 0 < len(near_misses) <= MAX_NEAR_MISSES and not extent:
        return [fault.report() for fault in near_misses]
    if closest and closest.likeness > Likeness.TEXT:
        report = closest.report()
        is_one_of_many = sum(fault.likeness > Likeness.TEXT for fault in faults) > 1
        prefix = f"no puzzle found{extent}; " if is_one_of_many else ""
        return [Unreadable(prefix + report.message, report.line)]
    if not lines.opening.strip():
        return [Unreadable("the input is empty", None)]
    advice = "give 81 cells on a line or nine rows of nine, with . or 0 for a blank"
    return [Unreadable(f"no puzzle found in this text{extent}: {advice}", None)]
