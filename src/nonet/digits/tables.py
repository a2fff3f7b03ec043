"""Kaggle's Digit Recognizer tables, also as spreadsheets and data frames save them again."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import batched, chain, islice
from typing import BinaryIO, NamedTuple

import numpy as np

from nonet.arrays import Array
from nonet.digits.framing import SIDE
from nonet.formats.source import Lines, decode

PIXELS = SIDE * SIDE
ROWS_AT_ONCE = 500
MOST_TITLE_LINES = 20

_PIXEL_NAME = re.compile(r"pixel[ _]?(\d+)|(\d+)x(\d+)")
_FIGURE = re.compile("[0-9]")
_LABEL_NAMES = ("label", "class", "digit", "target")


class Rows(NamedTuple):
    greys: Array  # (n, 28, 28)
    labels: Array | None
    faults: dict[int, str]  # by place; such a row is left empty


@dataclass
class _Layout:
    separator: str
    width: int  # fields in a row, less any empty ones at its end
    columns: list[int]  # of the pixels in reading order, and then of the label if there is one

    def parse(self, lines: Sequence[tuple[int, str]]) -> Rows:
        numbers, faults = self._clean([line for _, line in lines]), {}
        if numbers is None:
            numbers = np.zeros((len(lines), len(self.columns)), np.uint8)
            for place, (number, line) in enumerate(lines):
                try:
                    numbers[place] = self._row(line)
                except (ValueError, csv.Error) as error:
                    faults[place] = f"line {number}: {error}"
        labels = numbers[:, PIXELS] if len(self.columns) > PIXELS else None
        return Rows(numbers[:, :PIXELS].reshape(-1, SIDE, SIDE), labels, faults)

    def _clean(self, lines: list[str]) -> Array | None:
        """The quick way, for lines with no fault."""
        ends = self.separator + " "
        if all(line.rstrip(ends).count(self.separator) == self.width - 1 for line in lines):
            with suppress(ValueError):
                numbers = np.loadtxt(
                    lines, np.uint8, None, self.separator, None, 0, self.columns, ndmin=2,
                    quotechar='"',
                )  # fmt: skip
                return numbers if (numbers[:, PIXELS:] <= 9).all() else None
        return None

    def _row(self, line: str) -> list[float]:
        fields = _fields(line, self.separator)
        if not max(self.columns) < len(fields) <= self.width:
            raise ValueError(f"{len(fields)} values, where {self.width} belong")
        numbers = [_number(fields[column]) for column in self.columns]
        for place, number in enumerate(numbers):
            most = 255 if place < PIXELS else 9
            if not (number.is_integer() and 0 <= number <= most):
                column = self.columns[place]
                raise ValueError(
                    f"column {column + 1} holds {fields[column][:20]!r}, "
                    f"not a whole number from 0 to {most}"
                )
        return numbers


def _fields(line: str, separator: str) -> list[str]:
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    fields = [field.strip() for field in row]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _number(field: str) -> float:
    try:
        return float(field.replace(",", "."))
    except ValueError:
        return float("nan")


def _from_header(names: list[str], separator: str) -> _Layout | None:
    places = {
        tuple(int(part) for part in match.groups() if part): column
        for column, name in enumerate(names)
        if (match := _PIXEL_NAME.fullmatch(name))
    }
    labels = [column for column, name in enumerate(names) if name in _LABEL_NAMES]
    if not places and not labels:
        return None
    if len(places) != PIXELS:
        raise ValueError(f"the header names {len(places)} pixels, not pixel0 to pixel783")
    return _Layout(separator, len(names), [places[key] for key in sorted(places)] + labels[:1])


def _opened(lines: Iterator[tuple[int, str]]) -> tuple[_Layout, Iterator[tuple[int, str]]]:
    """How the table is laid out, and its rows. Without a header, any label comes first."""
    for number, line in islice(lines, MOST_TITLE_LINES):
        separator = max(",;\t|", key=line.count)
        with suppress(csv.Error):
            if len(fields := _fields(line.lower(), separator)) < PIXELS:
                continue
            if layout := _from_header(fields, separator):
                return layout, lines
            if (labelled := len(fields) - PIXELS) <= 1:
                columns = [*range(labelled, len(fields)), *range(labelled)]
                return _Layout(separator, len(fields), columns), chain([(number, line)], lines)
    raise ValueError("not a picture, nor a table with Kaggle's 784 pixel columns")


def read_table(stream: BinaryIO) -> Iterator[Rows]:
    """Some hundreds at a time. Lines with no figure, and repeated headers, are not rows."""
    numbered = enumerate(Lines(decode(stream)), 1)
    layout, lines = _opened(
        (n, line.lstrip("\ufeff")) for n, line in numbered if _FIGURE.search(line)
    )
    rows = ((n, line) for n, line in lines if "ixel" not in line[:200])
    count = 0
    for some in batched(rows, ROWS_AT_ONCE, strict=False):
        count += len(some)
        yield layout.parse(some)
    if not count:
        raise ValueError("the table has no rows")
