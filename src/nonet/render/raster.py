"""Shapes as pixels."""

from collections.abc import Iterable
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from nonet.arrays import Array
from nonet.render.shapes import BOARD, Box, Disc, Frame, Ink, Line, Shape, Text

FINE = 4  # a shape is drawn this many times larger, then averaged down for smooth edges


def raster(
    shapes: Iterable[Shape], frame: Frame = BOARD, *, pitch: float = 80, dark: bool = False
) -> Array:
    """(height, width, 3) on paper, with `pitch` pixels to a cell."""
    pixels = film([Box(frame[:2], frame[2:], Ink.PAPER), *shapes], frame, pitch=pitch, dark=dark)
    return cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB)


def film(shapes: Iterable[Shape], frame: Frame, *, pitch: float, dark: bool) -> Array:
    """(height, width, 4) on nothing. Colours are multiplied by their alpha, as resampling needs."""
    # Four plain channels: in a mode with alpha, Pillow pastes full colour onto a clear pixel.
    canvas = Image.new("CMYK", (round(frame.width * pitch), round(frame.height * pitch)))
    for shape in shapes:
        corner, mask = _coverage(shape, np.array(frame[:2]), pitch)
        if shape.opacity < 1:
            mask = cv2.convertScaleAbs(mask, alpha=max(shape.opacity, 0))
        if mask.size:
            canvas.paste((*shape.ink.colour(dark), 255), corner, Image.fromarray(mask))
    return np.asarray(canvas)


def _coverage(shape: Shape, origin: Array, pitch: float) -> tuple[tuple[int, int], Array]:
    """Where the shape's patch begins, and how much of each of its pixels is inked."""
    if isinstance(shape, Text):
        mask, (across, down) = _lettering(shape.text, shape.size * pitch, shape.bold, shape.align)
        x, y = (shape.at - origin) * pitch
        return (round(x + across), round(y + down)), mask
    if isinstance(shape, Box):
        ends = np.cumsum([shape.corner - origin, shape.size], 0) * pitch
        (left, top), (right, bottom) = ends.round().astype(int).tolist()
        return (left, top), np.full((max(bottom - top, 0), max(right - left, 0)), 255, np.uint8)

    runs = list(shape.strokes()) if isinstance(shape, Line) else [(shape.centre,)]
    pen = 0 if isinstance(shape, Disc) else shape.width * pitch
    radius = 0 if isinstance(shape, Line) else shape.radius * pitch
    points = (np.concatenate(runs) - origin) * pitch
    start = np.floor(points.min(0) - radius - pen).astype(int)
    width, height = np.ceil(points.max(0) + radius + pen).astype(int) - start + 1
    fine = np.zeros((height * FINE, width * FINE), np.uint8)
    paths = [(((run - origin) * pitch - start) * FINE).astype(np.int32) for run in runs]
    thickness = max(1, round(pen * FINE))
    if isinstance(shape, Line):
        cv2.polylines(fine, paths, False, [255], thickness)
    else:
        cv2.circle(fine, paths[0][0], round(radius * FINE), [255], thickness if pen else cv2.FILLED)
    return (start[0], start[1]), cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA)


@lru_cache(512)
def _lettering(text: str, size: float, bold: bool, align: float) -> tuple[Array, tuple[float, ...]]:
    """The text's mask, and the way from its point to the mask's corner."""
    font, weight = ImageFont.load_default(max(size * FINE, 1)), size * FINE * 0.016 * bold
    left, top, right, bottom = font.getbbox(text, stroke_width=weight, anchor="ls")
    fine = Image.new("L", (round(right - left) + FINE, round(bottom - top) + FINE))
    ImageDraw.Draw(fine).text((-left, -top), text, 255, font, "ls", stroke_width=weight)
    offset = (left - align * font.getlength(text)) / FINE, top / FINE + 0.35 * size
    return np.asarray(fine.reduce(FINE)), offset
