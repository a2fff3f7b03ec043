"""Labelled folders: pictures beside a `labels.jsonl` that says what each one shows."""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nonet.arrays import Array
from nonet.puzzle import DIGITS, Grid
from nonet.training.digit_sets import Split
from nonet.vision.picture import Picture, PictureError

VALIDATION_ONE_IN = 8


@dataclass(frozen=True)
class Label:
    path: Path
    digits: Grid | None  # every full-size digit; None where the picture holds no Sudoku
    givens: Grid | None = None
    solution: Grid | None = None
    corners: Array | None = None
    marks: dict[str, list[int]] | None = None
    marked: tuple[str, ...] = ()  # cells with marks whose values are not labelled
    mistakes: tuple[str, ...] = ()

    def picture(self) -> Picture:
        try:
            return Picture.from_bytes(self.path.read_bytes())
        except PictureError as error:
            raise ValueError(f"{self.path}: {error}") from None

    @property
    def split(self) -> Split:
        """By puzzle, since many photos show the same one."""
        puzzle = self.solution or self.digits or self.path.name
        return "train" if zlib.crc32(puzzle.encode()) % VALIDATION_ONE_IN else "validation"


def _rows(path: Path) -> dict[str, dict[str, Any]]:
    rows = {}
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        try:
            if line.strip():
                row = json.loads(line)
                rows[row["file"]] = row
        except ValueError, KeyError, TypeError:
            raise ValueError(f'{path}, line {number}: not a JSON object with a "file"') from None
    if not rows:
        raise ValueError(f"{path} is empty")
    return rows


def _grid(row: dict[str, Any], field: str) -> Grid | None:
    if (text := row.get(field)) is None:
        return None
    if not isinstance(text, str) or len(text) != 81 or text.strip(".0123456789"):
        raise ValueError(f'the "{field}" of {row["file"]} must be 81 digits and dots')
    return Grid(text.replace("0", "."))


def _marks(row: dict[str, Any]) -> dict[str, list[int]]:
    try:
        marks = {cell: [int(d) for d in held] for cell, held in (row.get("marks") or {}).items()}
        if all(digit in DIGITS for held in marks.values() for digit in held):
            return marks
    except ValueError, TypeError, OverflowError, AttributeError:
        pass
    raise ValueError(f'the "marks" of {row["file"]} must give each cell a list of digits')


def read_labels(folder: Path, additions: Path | None = None) -> list[Label]:
    """The folder's labels, with more fields from the file of its name in `additions`."""
    rows = _rows(folder / "labels.jsonl")
    if additions and (more := additions / f"{folder.resolve().name}.jsonl").exists():
        rows |= {name: rows[name] | row for name, row in _rows(more).items() if name in rows}
    return [
        Label(
            folder / name,
            digits=_grid(row, "digits"),
            givens=_grid(row, "givens"),
            solution=_grid(row, "solution"),
            corners=np.array(row["corners"], np.float32) if row.get("corners") else None,
            marks=_marks(row),
            marked=tuple(row.get("marked", ())),
            mistakes=tuple(row.get("mistakes", ())),
        )
        for name, row in rows.items()
    ]
