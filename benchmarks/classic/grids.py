"""Finding the grid by its outline, and by its lines."""

import cv2
import numpy as np

from nonet.lattice import SQUARE, Lattice, project
from nonet.vision.fitting import flat_lattice

SIDE = 450  # of the flattened board


def _ink(grey: np.ndarray) -> np.ndarray:
    smooth = cv2.GaussianBlur(grey, (5, 5), 0)
    return cv2.adaptiveThreshold(
        smooth, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 11, 3
    )


def _extremes(points: np.ndarray) -> np.ndarray:
    down, across = points.sum(1), points[:, 0] - points[:, 1]
    return points[[down.argmin(), across.argmax(), down.argmax(), across.argmin()]].astype("f")


def _largest_contour(ink: np.ndarray) -> np.ndarray:
    contours, _ = cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return max(contours, key=cv2.contourArea)[:, 0]


def _without_border(corners: np.ndarray) -> Lattice:
    return flat_lattice(corners + 0.008 * (corners.mean(0) - corners))


def by_contour(grey: np.ndarray) -> Lattice:
    return _without_border(_extremes(_largest_contour(_ink(grey))))


def by_contour_and_lines(grey: np.ndarray) -> Lattice:
    """If the largest contour is no quadrilateral, redraw the long lines to close its gaps."""
    ink = _ink(grey)
    contour = _largest_contour(ink)
    if cv2.contourArea(contour) < 0.9 * cv2.contourArea(_extremes(contour)):
        lines = cv2.HoughLinesP(ink, 1, np.pi / 180, 120, None, min(ink.shape) / 3, 8)
        if lines is not None:
            contour = _largest_contour(
                cv2.polylines(ink.copy(), lines.reshape(-1, 2, 2), False, 255, 2)
            )
    corners = _extremes(contour)
    to_picture = cv2.getPerspectiveTransform(SQUARE * SIDE / 9, corners)
    flat = cv2.warpPerspective(ink, to_picture, (SIDE, SIDE), flags=cv2.WARP_INVERSE_MAP)
    nodes = np.stack(np.meshgrid(_line_places(flat), _line_places(flat.T.copy())), -1)
    return Lattice(project(nodes, to_picture))


def _line_places(flat: np.ndarray) -> np.ndarray:
    """The x of each upright line: the strongest Hough line near where an even split has it."""
    even = np.linspace(2, SIDE - 2, 10)
    lines = cv2.HoughLines(flat, 1, np.pi / 360, SIDE // 2, min_theta=-0.03, max_theta=0.03)
    if lines is None:
        return even
    distance, angle = lines.reshape(-1, 2).T
    found = (distance - SIDE / 2 * np.sin(angle)) / np.cos(angle)
    return np.array([next(iter(found[abs(found - x) < SIDE / 30]), x) for x in even])
