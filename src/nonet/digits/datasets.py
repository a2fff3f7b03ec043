"""Labelled digits from IDX files, Kaggle's train.csv, or pictures named by digit."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import add
from pathlib import Path
from typing import Literal

import numpy as np

from nonet.arrays import Array
from nonet.digits import mnist
from nonet.digits.framing import frame_all
from nonet.digits.idx import is_idx, read_idx, unzipped
from nonet.digits.labelled import Labelled
from nonet.digits.reading import picture_frames, pieces
from nonet.files import describe
from nonet.inputs.sources import PictureFile

type Part = Literal["train", "test"]
type Remark = Callable[[str], None]

_PREFIXES = {"train": ("train",), "test": ("t10k", "test")}
_NAMED_BY_DIGIT = re.compile(r"([0-9])(?![0-9])")


def load(paths: Sequence[Path], part: Part, remark: Remark = lambda _: None) -> Labelled:
    """Everything at the paths, or else MNIST. Of a folder that has both parts, only `part`.

    A picture or a row that cannot be used is left out, with a remark.
    """
    files = [file for path in paths or [mnist.fetch(remark)] for file in _within(path, part)]
    label_files = {_labels_beside(file) for file in files} - {None}
    sets = []
    for file in files:
        try:
            if file not in label_files:
                sets.append(_from_idx(file) if _is_idx(file) else _from_pieces(file, remark))
        except (OSError, ValueError) as error:
            raise ValueError(f"{file}: {describe(error)}") from None
    return reduce(add, sets)


def _within(path: Path, part: Part) -> Iterator[Path]:
    """What stands for a folder: its IDX images, its table or its pictures, for that part."""
    if not path.is_dir():
        yield path
        return
    named = sorted(p for p in path.iterdir() if p.name.lower().startswith(_PREFIXES[part]))
    images = [p for p in named if _labels_beside(p) and p.is_file()]
    tables = [p for p in named if ".csv" in p.name.lower()]
    yield next(iter(images + tables + [p for p in named if p.is_dir()]), path)


def _labels_beside(images: Path) -> Path | None:
    if not re.search("images.idx3", images.name):
        return None
    name = images.name.replace("images", "labels").replace("idx3", "idx1").removesuffix(".gz")
    plain, gzipped = images.with_name(name), images.with_name(f"{name}.gz")
    return gzipped if gzipped.exists() else plain


def _is_idx(path: Path) -> bool:
    if not path.is_file():
        return False
    with unzipped(path.open("rb")) as stream:
        return is_idx(stream)


def _from_idx(images: Path) -> Labelled:
    if not (beside := _labels_beside(images)) or not beside.is_file():
        raise ValueError("name an images-idx3 file that has its labels-idx1 file beside it")
    greys = read_idx(images)
    try:
        labels = read_idx(beside)
    except ValueError as error:
        raise ValueError(f"{beside.name}: {error}") from None
    if greys.ndim != 3 or labels.shape != greys.shape[:1] or labels.max() > 9:
        raise ValueError(f"{beside.name} does not hold one digit for each of its pictures")
    return Labelled(
        frame_all(greys), labels, np.char.add("row ", np.arange(1, len(labels) + 1).astype(str))
    )


def _label_of(picture: Path) -> int:
    if match := re.fullmatch("([0-9])", picture.absolute().parent.name):
        return int(match[1])
    if match := _NAMED_BY_DIGIT.match(picture.name):
        return int(match[1])
    raise ValueError(
        f"{picture.name} has no label: put it in a folder named 0 to 9, or name it like 7-a.png"
    )


def _from_pieces(path: Path, remark: Remark) -> Labelled:
    frames: list[Array] = []
    labels: list[Array] = []
    names: list[str] = []
    for piece in pieces(str(path)):
        if isinstance(piece, PictureFile):
            piece = picture_frames(piece)
            if not piece.faults:
                piece.labels = np.array([_label_of(Path(piece.source or ""))], np.uint8)
        elif piece.source == str(path) and piece.labels is None:
            raise piece.faults[0] if not piece.first_row else ValueError("it has no label column")
        usable = np.asarray(piece.frames.any((1, 2)))
        for place, is_usable in enumerate(usable.tolist()):
            name = f"row {piece.first_row + place}" if piece.first_row else str(piece.source)
            if is_usable:
                names.append(name)
            else:
                remark(f"leaving out {name}: {piece.faults.get(place, 'no digit')}")
        if piece.labels is not None:
            frames.append(piece.frames[usable])
            labels.append(piece.labels[usable])
    if not names:
        raise ValueError("none of its digits can be used")
    return Labelled(np.concatenate(frames), np.concatenate(labels), np.array(names))
