"""MNIST's own file format: a type, a shape, and then the bytes."""

import gzip
import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, cast

import numpy as np

from nonet.arrays import Array

MAGIC = b"\0\0\x08"  # of unsigned bytes
MAX_BYTES = 1 << 30


@contextmanager
def unzipped(stream: BinaryIO) -> Iterator[BufferedReader]:
    """The content of a file that may be gzipped, whatever its name. It is closed afterwards."""
    with cast(BufferedReader, stream) as file:
        try:
            is_gzipped = file.peek(2).startswith(b"\x1f\x8b")
            yield BufferedReader(gzip.GzipFile(fileobj=file)) if is_gzipped else file
        except EOFError, zlib.error, gzip.BadGzipFile:
            raise ValueError("the gzipped file is damaged or cut short") from None


def is_idx(stream: BufferedReader) -> bool:
    return stream.peek(3).startswith(MAGIC)


def parse_idx(stream: BinaryIO) -> Array:
    if stream.read(3) != MAGIC or not (axes := stream.read(1)):
        raise ValueError("not an IDX file of unsigned bytes")
    shape = [int.from_bytes(stream.read(4)) for _ in range(axes[0])]
    if (size := math.prod(shape)) > MAX_BYTES:
        raise ValueError(f"the IDX file declares over {MAX_BYTES >> 30} GB, the limit")
    content = stream.read(size + 1)
    if len(content) != size or not size:
        raise ValueError("the IDX file is empty, or not as long as its header says")
    return np.frombuffer(bytearray(content), np.uint8).reshape(shape)


def read_idx(path: Path) -> Array:
    with unzipped(path.open("rb")) as stream:
        return parse_idx(stream)
