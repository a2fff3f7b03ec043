"""Results drawn onto the picture that they came from, and saved."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image

from nonet.files import replacing
from nonet.render.board import annotations, board
from nonet.render.overlay import Overlay
from nonet.render.raster import raster
from nonet.render.shapes import Shape
from nonet.result import Result
from nonet.vision.picture import Picture

WRITABLE = (".jpg", ".jpeg", ".png", ".webp", ".avif", ".tif", ".tiff", ".bmp", ".gif")

Marks = Callable[[Result], Iterable[Shape]]


def drawn(
    picture: Picture | None, results: Sequence[Result], marks: Marks = annotations
) -> Image.Image:
    """Without a picture, the first result on a clean board."""
    if picture is None:
        result = results[0]
        position = replace(result.position, marks={}) if result.solution else result.position
        return Image.fromarray(raster([*board(position), *marks(result)]))
    pixels = picture.colour().copy()
    for result in results:
        if result.lattice:
            Overlay(marks(result)).paint(pixels, result.lattice)
    return Image.fromarray(pixels)


def save(image: Image.Image, path: Path) -> None:
    lossless = path.suffix.lower().startswith(".tif")  # TIFF refuses a quality
    with replacing(path) as partial:
        try:
            image.save(partial, quality=None if lossless else 90, compress_level=3)
        except ValueError as error:  # WebP and JPEG have limits on their size
            raise OSError(error) from error
