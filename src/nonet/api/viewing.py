"""For showing a reading to a person, and taking it back once they have looked it over."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from nonet.arrays import Array
from nonet.lattice import Lattice, blend
from nonet.puzzle import Position, Variant
from nonet.result import Result, Status
from nonet.solver import solve_position
from nonet.vision.picture import Picture, level_for
from nonet.vision.views import View

PREVIEW_SIDE = 2048  # pixels at most
FLAT_VIEW = View(608, 9.5)  # with a margin, so that an edge cell's crop shows what strays over


def preview(picture: Picture) -> Array:
    """The whole picture at about a screen's size. Halving alone is quick, and sharp enough."""
    return picture.colour(level_for(1.6 * max(picture.width, picture.height) / PREVIEW_SIDE))


def flattened(picture: Picture, lattice: Lattice) -> Array:
    """The grid square and upright, as the cell network is shown it."""
    return picture.flatten(lattice, blend(FLAT_VIEW.ticks(4.5)), FLAT_VIEW.pitch)


def jpeg(pixels: Array) -> bytes:
    bgr = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    return np.asarray(cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 82])[1]).tobytes()


def resumed(
    position: Position, variant: Variant, was: Status | None, uncertain: Sequence[str]
) -> Result:
    """The result for a position that `was` read with some cells still `uncertain`.

    One misread given can leave exactly one, wrong, solution. So solving alone never makes a
    reading trusted, and an entry in doubt is never called a mistake.
    """
    result = replace(solve_position(position, variant), uncertain=tuple(uncertain))
    unproven = result.solution and uncertain and was not in (None, Status.SOLVED)
    if was is Status.UNSURE or unproven:
        message = f"{', '.join(uncertain) or 'the grid'} must be confirmed first"
        return replace(result.unspoiled(), status=Status.UNSURE, message=message)
    return replace(result, mistakes=tuple(c for c in result.mistakes if c not in uncertain))
