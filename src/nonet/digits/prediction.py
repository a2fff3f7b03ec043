"""Which digit each picture shows."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from nonet.arrays import Array
from nonet.cores import usable_cores
from nonet.digits.framing import frame, frame_all
from nonet.digits.ink import NoDigitError
from nonet.digits.reading import Frames, grey_of, picture_frames, pieces
from nonet.digits.recogniser import Recogniser
from nonet.files import describe
from nonet.inputs.sources import PictureFile
from nonet.vision.picture import Picture, PictureError

type Model = str | Path | None
type Piece = Frames | PictureFile

BYTES_AT_ONCE = 100_000  # small pictures go to a thread together, or the handing over costs most


class Outcome(StrEnum):
    READ = "read"
    NO_DIGIT = "no_digit"
    ERROR = "error"


@dataclass(slots=True)
class Prediction:
    source: str | None
    row: int | None  # from 1, in a table or an IDX file
    status: Outcome
    digit: int | None = None
    probabilities: list[float] | None = None  # of 0 to 9
    message: str | None = None  # why there is no digit

    def record(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


def predict(
    picture: str | os.PathLike[str] | bytes | Image.Image | Array, model: Model = None
) -> Prediction:
    """The digit in a picture file, its bytes, a PIL image, or a grey or RGB array of uint8."""
    recogniser, name = Recogniser(model), None
    try:
        if isinstance(picture, str | os.PathLike):
            name = os.fspath(picture)
            picture = Path(name).read_bytes()
        found = Frames(name, frame(_grey(picture))[None])
    except (OSError, PictureError, NoDigitError) as fault:
        found = Frames.failed(name, fault)
    return _predictions([found], recogniser)[0]


def _grey(picture: bytes | Image.Image | Array) -> Array:
    if isinstance(picture, bytes):
        return grey_of(Picture.from_bytes(picture))
    if isinstance(picture, Image.Image):
        return grey_of(Picture.from_image(picture))
    if isinstance(picture, np.ndarray):
        return grey_of(Picture.from_array(picture))
    raise TypeError(f"expected a path, bytes, an image or an array, not {type(picture).__name__}")


def probabilities(greys: Array, model: Model = None, threads: int | None = None) -> Array:
    """(n, height, width) uint8 pictures -> (n, 10), which are all zero where there is no digit."""
    if greys.ndim != 3 or greys.dtype != np.uint8 or 0 in greys.shape[1:]:
        raise ValueError(f"expected (n, height, width) uint8, not {greys.shape} {greys.dtype}")
    return Recogniser(model).probabilities(frame_all(greys), threads)


def predict_files(
    paths: Iterable[str | os.PathLike[str]], model: Model = None, threads: int | None = None
) -> Iterator[Prediction]:
    """A prediction for each picture and each row of a table, in order. Faults cost one each."""
    recogniser, threads = Recogniser(model), threads or usable_cores()
    jobs = _jobs(chain.from_iterable(pieces(os.fspath(path)) for path in paths))
    if threads == 1:
        for job in jobs:
            yield from _predictions(job, recogniser)
        return
    waiting: deque[Future[list[Prediction]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for job in jobs:
            waiting.append(pool.submit(_predictions, job, recogniser))
            if len(waiting) > threads:
                yield from waiting.popleft().result()
        for late in waiting:
            yield from late.result()


def _jobs(everything: Iterable[Piece]) -> Iterator[list[Piece]]:
    job: list[Piece] = []
    size = 0
    for piece in everything:
        job.append(piece)
        size += len(piece.content) if isinstance(piece, PictureFile) else piece.frames.nbytes
        if size > BYTES_AT_ONCE:
            yield job
            job, size = [], 0
    if job:
        yield job


def _predictions(job: Iterable[Piece], recogniser: Recogniser) -> list[Prediction]:
    found = [picture_frames(piece) if isinstance(piece, PictureFile) else piece for piece in job]
    chances = recogniser.probabilities(np.concatenate([piece.frames for piece in found]))
    answers = zip(chances.argmax(1).tolist(), chances.astype(float).round(6).tolist(), strict=True)
    predictions = []
    for piece in found:
        for place in range(len(piece.frames)):
            row, (digit, shares) = piece.first_row and piece.first_row + place, next(answers)
            if shares[digit]:
                predictions.append(Prediction(piece.source, row, Outcome.READ, digit, shares))
            else:
                fault = piece.faults.get(place, NoDigitError())
                status = Outcome.NO_DIGIT if isinstance(fault, NoDigitError) else Outcome.ERROR
                predictions.append(Prediction(piece.source, row, status, message=describe(fault)))
    return predictions
