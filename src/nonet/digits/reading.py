"""Frames from every kind of file: pictures, folders of them, Kaggle's tables and IDX files."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from nonet.arrays import Array
from nonet.digits.framing import SIDE, frame, frame_all
from nonet.digits.idx import is_idx, parse_idx, unzipped
from nonet.digits.tables import ROWS_AT_ONCE, Rows, read_table
from nonet.files import describe
from nonet.inputs.sources import (
    PUZZLE_SUFFIXES,
    PictureFile,
    Source,
    TextFile,
    Unopened,
    files_in,
    from_argument,
    from_path,
)
from nonet.vision.picture import Picture

DETAIL = 1500  # a large picture is halved for as long as its longer side stays over this


@dataclass
class Frames:
    """Some of a file's digits."""

    source: str | None
    frames: Array  # (n, 28, 28); empty where there is no digit or a fault
    faults: dict[int, Exception] = field(default_factory=dict)  # by place
    labels: Array | None = None
    first_row: int | None = None  # from 1, in a table or an IDX file

    @classmethod
    def failed(cls, source: str | None, fault: Exception) -> Frames:
        return cls(source, np.zeros((1, SIDE, SIDE), np.uint8), {0: fault})


def grey_of(picture: Picture) -> Array:
    return picture.grey(int(math.log2(max(picture.width, picture.height, DETAIL) / DETAIL)))


def picture_frames(file: PictureFile) -> Frames:
    try:
        return Frames(file.name, frame(grey_of(Picture.from_bytes(file.content)))[None])
    except ValueError as fault:
        return Frames.failed(file.name, fault)


def pieces(argument: str) -> Iterator[Frames | PictureFile]:
    """All of a file, of a folder's pictures, or of `-`. Pictures are left to be decoded."""
    for source in _sources(argument):
        yield from _pieces(source)


def _sources(argument: str) -> Iterator[Source]:
    if argument == "-":
        yield from from_argument(argument)
    elif not os.path.isdir(argument):  # noqa: PTH112 (Path would take "" for this folder)
        yield from from_path(argument)
    else:
        try:
            found = [
                it for it in files_in(Path(argument)) if isinstance(it, Unopened) or _is_picture(it)
            ]
        except OSError as error:
            found = [Unopened(argument, describe(error))]
        for it in found or [Unopened(argument, "this folder holds no pictures")]:
            yield from [it] if isinstance(it, Unopened) else from_path(str(it))


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() not in PUZZLE_SUFFIXES | {".pdf"}


def _pieces(source: Source) -> Iterator[Frames | PictureFile]:
    if isinstance(source, PictureFile):
        yield source
    elif isinstance(source, TextFile):
        try:
            row = 1
            for greys, labels, faults in _rows(source):
                errors: dict[int, Exception] = {i: ValueError(text) for i, text in faults.items()}
                yield Frames(source.name, frame_all(greys), errors, labels, row)
                row += len(greys)
        except (OSError, ValueError) as fault:
            yield Frames.failed(source.name, ValueError(describe(fault)))
    else:
        cause = source.cause if isinstance(source, Unopened) else "not a picture or a table"
        yield Frames.failed(source.name, ValueError(cause))


def _rows(file: TextFile) -> Iterator[Rows]:
    with unzipped(file.stream) as stream:
        if stream.peek(4).startswith(b"PK\x03\x04"):
            raise ValueError("this is a zip file or a workbook: unzip it, or save it as CSV")
        if not is_idx(stream):
            yield from read_table(stream)
        elif (greys := parse_idx(stream)).ndim != 3:
            raise ValueError(
                "this IDX file holds no pictures: name the one with images in its name"
            )
        else:
            for start in range(0, len(greys), ROWS_AT_ONCE):
                yield Rows(greys[start : start + ROWS_AT_ONCE], None, {})
