"""Digit shapes as distance fields, so that any shape can be drawn at any size with any pen."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from skimage.morphology import skeletonize

from nonet.arrays import Array

FRAME = 64  # side of a field
HEIGHT = 44  # of the digit in it; the rest leaves room for thick pens and wobble
STEPS = 8  # field values per pixel of distance; 128 is distance zero
HAIRLINE = 2  # the least width of a filled shape's strokes; thinner ones would break up


class Glyph(NamedTuple):
    field: Array  # (FRAME, FRAME) uint8
    solid: bool  # the distance is to the edge of a filled shape, not to the path of a pen


def _framed(ink: Array) -> Array:
    """Where there is ink in a light-on-dark picture, centred and scaled to the frame."""
    x, y, width, height = cv2.boundingRect((ink > 100).astype(np.uint8))
    zoom = HEIGHT / max(height, 0.85 * width, 1)
    shift = FRAME / 2 - 0.5 - zoom * (np.array([x + width / 2, y + height / 2]) - 0.5)
    matrix = np.column_stack([zoom * np.eye(2), shift])
    return cv2.warpAffine(ink, matrix, (FRAME, FRAME), flags=cv2.INTER_CUBIC)


def _distance_to(mask: Array) -> Array:
    return cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)


def _packed(distance: Array, solid: bool) -> Glyph:
    return Glyph(np.clip(128.5 + STEPS * distance, 0, 255).astype(np.uint8), solid)


def filled_shape(ink: Array) -> Glyph:
    """The shape as it is, thick and thin parts included."""
    ink = _framed(ink)
    inside = ink > 127
    distance = np.where(inside, 0.5 - _distance_to(~inside), _distance_to(inside) - 0.5)
    on_edge = np.abs(distance) < 0.6  # there the grey level places the edge within its pixel
    distance = np.where(on_edge, 0.5 - ink / 255, distance)
    hairline = _distance_to_path(_skeleton(ink > 50)) - HAIRLINE / 2
    return _packed(np.minimum(distance, hairline), solid=True)


def _skeleton(mask: Array) -> Array:
    return np.asarray(skeletonize(mask))  # type: ignore[no-untyped-call]


def _distance_to_path(mask: Array) -> Array:
    # Blurring smooths the pixel steps of the path, and lifts its floor by about half a pixel.
    return np.asarray(cv2.GaussianBlur(_distance_to(mask), (3, 3), 0) - 0.45)


def traced_path(ink: Array) -> Glyph:
    """The path that the pen took through a scanned digit."""
    return _packed(_distance_to_path(_skeleton(_framed(ink) > 90)), solid=False)


def stroked_path(strokes: Sequence[Array]) -> Glyph:
    """The path through strokes of (n, 2) points."""
    points = np.concatenate(strokes)
    low, size = points.min(0), np.ptp(points, axis=0)
    zoom = HEIGHT / max(size[1], 0.85 * size[0], 1e-3)
    lines = [np.round((stroke - low - size / 2) * zoom + FRAME / 2 - 0.5) for stroke in strokes]
    canvas = np.zeros((FRAME, FRAME), np.uint8)
    cv2.polylines(canvas, [line.astype(np.int32) for line in lines], False, (1,))
    return _packed(_distance_to_path(canvas > 0), solid=False)
