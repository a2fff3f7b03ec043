"""From a picture of one digit to the 28x28 frame in which MNIST shows its digits."""

from contextlib import suppress

import cv2
import numpy as np

from nonet.arrays import Array
from nonet.digits.ink import NoDigitError, find_ink, padded

SIDE = 28
BOX = 20  # the digit's longer side, within the frame
PEN = 0.09  # thinner strokes are widened to this share of that side, or shrinking would erase them


def frame(grey: Array, *, centre: bool = True, blur: bool = True) -> Array:
    """(height, width) uint8 -> (28, 28) uint8, light on dark. Raises NoDigitError.

    `centre` crops, scales and centres the digit; `blur` gives it MNIST's soft, broad strokes.
    """
    if grey.shape == (SIDE, SIDE):
        both = np.stack([grey, 255 - grey])
        if (ready := _are_framed(both)).any():
            return np.asarray(both[ready.argmax()])
    ink, bounds = find_ink(grey)
    digit = ink[bounds] if centre else ink
    if blur:
        digit = _widened(digit, max(ink[bounds].shape))
    digit = _resized(digit, BOX if centre else SIDE, blur)
    height, width = digit.shape
    middle = np.array([height, width]) / 2
    if centre and (mass := cv2.moments(digit))["m00"]:
        middle = np.array([mass["m01"], mass["m10"]]) / mass["m00"]
    top, left = np.round(SIDE / 2 - middle).astype(int).clip(0, (SIDE - height, SIDE - width))
    framed = np.zeros((SIDE, SIDE), np.uint8)
    framed[top : top + height, left : left + width] = digit * (255 / max(digit.max(), 1))
    return framed


def frame_all(greys: Array) -> Array:
    """(n, height, width) uint8 -> (n, 28, 28). A picture with no digit gives an empty frame."""
    frames, ready = np.zeros((len(greys), SIDE, SIDE), np.uint8), np.zeros(len(greys), bool)
    if greys.shape == frames.shape:
        ready = _are_framed(greys)
        frames[ready] = greys[ready]
    for index in np.flatnonzero(~ready):
        with suppress(NoDigitError):
            frames[index] = frame(greys[index])
    return frames


def _are_framed(greys: Array) -> Array:
    """Which of (n, 28, 28) are as MNIST's own: bright on black, of its size, and centred."""
    places = np.arange(SIDE, dtype=np.float32)
    lines = np.stack([np.einsum(f"nyx->n{axis}", greys, dtype=np.uint16) for axis in "yx"])
    inked = lines > 0  # (2, n, 28)
    lengths = SIDE - inked.argmax(2) - inked[..., ::-1].argmax(2)
    centres = lines @ places / (lines.sum(2) + 1e-9)
    is_bright = greys.reshape(-1, SIDE * SIDE).max(1) > 200
    return np.asarray(
        is_bright & (abs(lengths.max(0) - BOX) <= 1) & (abs(centres - SIDE / 2) < 1.1).all(0)
    )


def _widened(digit: Array, side: int) -> Array:
    """The same strokes with a broader pen, if theirs was fine."""
    strokes = padded((digit > 100).view(np.uint8), 1)
    outlines, _ = cv2.findContours(strokes, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    length = sum(cv2.arcLength(outline, True) + 4 for outline in outlines) / 2
    growth = (PEN * side - cv2.countNonZero(strokes) / max(length, 1)) / 2
    if growth <= 0 or not outlines:
        return digit
    digit = padded(digit, round(growth))
    distance = cv2.distanceTransform((digit <= 100).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    return cv2.max(
        digit, cv2.addWeighted(distance, -255, distance, 0, 255 * (growth + 1), dtype=cv2.CV_8U)
    )


def _resized(ink: Array, longer: int, blur: bool) -> Array:
    zoom = longer / max(ink.shape)
    size = [max(1, round(zoom * side)) for side in ink.shape[::-1]]
    if not blur:
        return 255 * (cv2.resize(ink, size, interpolation=cv2.INTER_NEAREST) > 127).view(np.uint8)
    if zoom <= 1:
        return cv2.resize(ink, size, interpolation=cv2.INTER_AREA)
    # Enlarging leaves a haze that fills small loops, so stretch the contrast again.
    ink = cv2.resize(ink, size, interpolation=cv2.INTER_CUBIC)
    return cv2.addWeighted(ink, 1.6, ink, 0, -64)
