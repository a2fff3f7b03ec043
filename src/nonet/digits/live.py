"""A network small enough to watch as it learns: one hidden layer, in plain NumPy."""

import io
import math
from dataclasses import dataclass
from enum import StrEnum
from zipfile import ZipFile

import numpy as np

from nonet.arrays import Array
from nonet.digits.framing import SIDE
from nonet.digits.labelled import Labelled
from nonet.probability import softmax

FORMAT = 1
PIXELS = SIDE * SIDE
HIDDEN, MOST_HIDDEN = 64, 500
RATE = 0.2
BATCH = 20
CONSTANT = 0.01
MAX_SAVED_BYTES = 2_000_000
WEIGHT_LIMIT = 1e6  # a rate that is far too high should ruin the weights, not overflow them


class Start(StrEnum):
    RANDOM = "random"
    ZERO = "zero"
    CONSTANT = "constant"


def _shapes(hidden: int) -> dict[str, tuple[int, ...]]:
    return {
        "into_hidden": (PIXELS, hidden),
        "hidden_bias": (hidden,),
        "into_output": (hidden, 10),
        "output_bias": (10,),
    }


def inputs_of(frames: Array) -> Array:
    """(n, 28, 28) uint8 -> (n, 784) from 0 to 1."""
    return np.asarray(frames.reshape(-1, PIXELS) * np.float32(1 / 255))


@dataclass
class LiveNetwork:
    into_hidden: Array
    hidden_bias: Array
    into_output: Array
    output_bias: Array
    seen: int = 0  # examples

    @classmethod
    def fresh(cls, hidden: int, start: Start, rng: np.random.Generator) -> LiveNetwork:
        def weights(shape: tuple[int, ...]) -> Array:
            if len(shape) == 1 or start is Start.ZERO:
                return np.zeros(shape, np.float32)
            if start is Start.CONSTANT:
                return np.full(shape, CONSTANT, np.float32)
            return rng.standard_normal(shape, np.float32) / math.sqrt(shape[0])

        into_hidden, hidden_bias, into_output, output_bias = map(weights, _shapes(hidden).values())
        return cls(into_hidden, hidden_bias, into_output, output_bias)

    @property
    def hidden(self) -> int:
        return len(self.hidden_bias)

    def _forward(self, inputs: Array) -> tuple[Array, Array]:
        hidden = np.maximum(inputs @ self.into_hidden + self.hidden_bias, 0)
        return hidden, softmax(hidden @ self.into_output + self.output_bias)

    def probabilities(self, inputs: Array) -> Array:
        """(n, 784) -> (n, 10)."""
        return self._forward(inputs)[1]

    def learn(self, examples: Labelled, rate: float) -> None:
        """Gradient descent on the cross-entropy, a few examples to a step."""
        for first in range(0, len(examples), BATCH):
            inputs = inputs_of(examples.frames[first : first + BATCH])
            hidden, error = self._forward(inputs)
            error[np.arange(len(inputs)), examples.labels[first : first + BATCH]] -= 1
            error *= rate / BATCH
            blame = error @ self.into_output.T * (hidden > 0)  # the error, carried back a layer
            self.into_output -= hidden.T @ error
            self.output_bias -= error.sum(0)
            self.into_hidden -= inputs.T @ blame
            self.hidden_bias -= blame.sum(0)
            self.into_output.clip(-WEIGHT_LIMIT, WEIGHT_LIMIT, self.into_output)
        self.seen += len(examples)

    def portraits(self, most: int) -> Array:
        """(nodes, 28, 28) uint8: the first hidden nodes' weights, with 128 for zero."""
        weights = self.into_hidden.T[:most]
        scale = 127 / np.maximum(abs(weights).max(1, keepdims=True), 0.1)
        return np.asarray(128 + scale * weights, np.uint8).reshape(-1, SIDE, SIDE)

    def saved(self) -> bytes:
        """An .npz file of plain arrays."""
        file = io.BytesIO()
        np.savez(file, format=FORMAT, **vars(self))
        return file.getvalue()

    @classmethod
    def restored(cls, content: bytes) -> LiveNetwork:
        refusal = ValueError(
            f"this is not a file of weights that the lab saved, in format {FORMAT}"
        )
        try:
            if (
                sum(part.file_size for part in ZipFile(io.BytesIO(content)).filelist)
                > MAX_SAVED_BYTES
            ):
                raise refusal
            with np.load(io.BytesIO(content), allow_pickle=False) as file:
                version, seen = int(file["format"]), int(file["seen"])
                shapes = _shapes(hidden := len(file["hidden_bias"]))
                weights = {name: file[name].astype(np.float32) for name in shapes}
        except Exception:  # zip and NumPy have many ways to find a file wrong
            raise refusal from None
        is_sound = all(
            array.shape == shapes[name] and (abs(array) < WEIGHT_LIMIT**2).all()
            for name, array in weights.items()
        )
        if version != FORMAT or seen < 0 or not 1 <= hidden <= MOST_HIDDEN or not is_sound:
            raise refusal
        return cls(**weights, seen=seen)
