"""Results drawn onto the picture that they came from, and saved."""

import os
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from nonet.inputs.sources import describe
from nonet.render.overlay import overlay, plain_board
from nonet.result import Result
from nonet.vision.picture import Picture

WRITABLE = (".jpg", ".jpeg", ".png", ".webp", ".avif", ".tif", ".tiff", ".bmp", ".gif")


def drawn(picture: Picture | None, results: Sequence[Result]) -> Image.Image:
    """Without a picture, the first result on a clean board."""
    return Image.fromarray(
        overlay(picture.colour(), results) if picture else plain_board(results[0])
    )


def save(image: Image.Image, path: Path) -> None:
    """Whole or not at all, so a failure leaves any older file as it was."""
    partial = path.with_name(f".{os.getpid()}-{path.name}")
    try:
        lossless = path.suffix.lower().startswith(".tif")  # TIFF refuses a quality
        image.save(partial, quality=None if lossless else 90, compress_level=3)
        partial.replace(path)
    except (OSError, ValueError) as error:  # WebP and JPEG have limits on their size
        raise OSError(f"cannot write {path}: {describe(error)}") from error
    finally:
        partial.unlink(missing_ok=True)
