"""The public sets of handwritten digits, split by writer."""

import gzip
import json
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from nonet.arrays import Array
from nonet.digits.idx import read_idx

type Split = Literal["train", "validation", "test"]

SWISS_HELD_OUT: dict[str, Split] = {"0017": "validation", "0020": "test", "0021": "test"}
MNIST_VALIDATION = 5000  # from the end of its training file


class Sample(NamedTuple):
    digit: int
    writer: str
    shape: Array | list[Array]  # light ink on dark, or pen strokes of (n, 2) points


def mnist(folder: Path, split: Split) -> list[Sample]:
    stem = folder / "mnist" / ("t10k" if split == "test" else "train")
    images = read_idx(Path(f"{stem}-images-idx3-ubyte.gz"))
    labels = read_idx(Path(f"{stem}-labels-idx1-ubyte.gz"))
    samples = [Sample(int(label), "", image) for label, image in zip(labels, images, strict=True)]
    parts = {"train": samples[:-MNIST_VALIDATION], "validation": samples[-MNIST_VALIDATION:]}
    return parts.get(split, samples)


def _light_on_dark(image: Array) -> Array:
    """A scan with its paper black and its ink, however faint, white."""
    ink = np.median(image) - image
    return np.asarray(np.clip(ink * 255 / (0.6 * ink.max() + 1), 0, 255), np.uint8)


def swiss(folder: Path, split: Split) -> list[Sample]:
    with np.load(folder / "swiss_numbers.npz") as file:
        rows = zip(file["labels"], file["writer"], file["images"], strict=True)
        return [
            Sample(int(label), str(writer), _light_on_dark(image))
            for label, writer, image in rows
            if SWISS_HELD_OUT.get(writer[:4], "train") == split
        ]


def bhmsds(folder: Path, split: Split) -> list[Sample]:
    """Its writers are not named, so none can be held out."""
    with np.load(folder / "bhmsds.npz") as file:
        rows = zip(file["labels"], 255 - file["images"], strict=True)
        return [Sample(int(label), "", image) for label, image in rows if split == "train"]


def pendigits(folder: Path, split: Split) -> list[Sample]:
    """Split as its authors split it, into training and test writers."""
    with gzip.open(folder / "pendigits.jsonl.gz") as lines:
        return [
            Sample(row["label"], row["writer"], [np.array(s) for s in row["strokes"] if s])
            for row in map(json.loads, lines)
            if row["split"] == split
        ]


SETS: dict[str, Callable[[Path, Split], list[Sample]]] = {
    "mnist": mnist,
    "swiss": swiss,
    "bhmsds": bhmsds,
    "pendigits": pendigits,
}
