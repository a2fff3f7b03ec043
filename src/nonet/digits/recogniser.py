"""A saved digit network, run by ONNX Runtime."""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from onnxruntime import InferenceSession

from nonet.arrays import Array
from nonet.cores import usable_cores
from nonet.files import describe
from nonet.probability import softmax
from nonet.vision.networks import model_path, session

KIND, FORMAT = "nonet digits", "1"
AT_ONCE = 64  # more would spill out of the processor's cache


@lru_cache(8)
def _session(path: Path, _modified: int) -> InferenceSession:
    """Unlike the reader's networks, a user's is often retrained under the same name."""
    return session.__wrapped__(path)


class Recogniser:
    """The shipped network, or one that `nonet digits train` saved."""

    def __init__(self, path: str | Path | None = None) -> None:
        self.path = model_path("digits") if path is None else Path(path)
        try:
            self._session = _session(self.path.absolute(), self.path.stat().st_mtime_ns)
        except OSError as error:
            raise ValueError(f"cannot read {self.path}: {describe(error)}") from None
        except Exception:  # ONNX Runtime's errors share no other base
            raise ValueError(f"{self.path} is not an ONNX file") from None
        notes = self._session.get_modelmeta().custom_metadata_map
        if notes.get("kind") != KIND:
            raise ValueError(f"{self.path} was not made by nonet digits train")
        if notes.get("format") != FORMAT:
            raise ValueError(
                f"{self.path} has format {notes.get('format')}, and this nonet reads {FORMAT}"
            )
        self.description: dict[str, Any] = json.loads(notes["description"])

    def probabilities(self, frames: Array, threads: int | None = 1) -> Array:
        """(n, 28, 28) uint8 -> (n, 10), all zero for an empty frame. None is a thread per core."""
        batches = np.array_split(frames, len(frames) // AT_ONCE + 1)
        if threads == 1 or len(batches) == 1:
            logits = list(map(self._logits, batches))
        else:
            with ThreadPoolExecutor(threads or usable_cores()) as pool:
                logits = list(pool.map(self._logits, batches))
        return np.asarray(softmax(np.concatenate(logits)) * np.reshape(frames.any((1, 2)), (-1, 1)))

    def _logits(self, frames: Array) -> Array:
        if not len(frames):
            return np.empty((0, 10), np.float32)
        logits: Array = self._session.run(None, {"input": frames})[0]
        return logits
