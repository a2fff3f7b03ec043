"""Where a grid lies in a picture, however the page is bent."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nonet.arrays import Array


def mesh(ticks: Array) -> Array:
    """(n, n, 2) points (x, y), with the same ticks along both axes."""
    return np.stack(np.meshgrid(ticks, ticks), -1).astype(np.float32)


def blend(ticks: Array) -> Array:
    """(n, 10) weights of the ten lines at each tick; beyond the ends they extrapolate."""
    line = np.clip(ticks, 0, 8).astype(np.intp)
    rows, weights = np.arange(len(ticks)), np.zeros((len(ticks), 10), np.float32)
    weights[rows, line] = line + 1 - ticks
    weights[rows, line + 1] = ticks - line
    return weights


def project(points: Array, homography: Array) -> Array:
    """(..., 2) points through a 3x3 matrix."""
    moved = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(moved[..., :2] / moved[..., 2:], np.float32)


def quad_area(corners: Array) -> float:
    """Positive if the four corners run clockwise on the screen."""
    (ax, ay), (bx, by) = (corners[2:] - corners[:2]).tolist()
    return float(ax * by - ay * bx) / 2


NODES = mesh(np.arange(10))
SQUARE = np.array([[0, 0], [9, 0], [9, 9], [0, 9]], np.float32)


@dataclass(frozen=True, eq=False)
class Lattice:
    """The crossings of a grid's lines, in pixels from the picture's top left corner."""

    nodes: Array  # (10, 10, 2): row, column, (x, y)

    @property
    def corners(self) -> Array:
        """(4, 2), clockwise from the corner of r1c1."""
        return self.nodes[[0, 0, 9, 9], [0, 9, 9, 0]]

    @cached_property
    def pitch(self) -> float:
        """The side of an average cell."""
        return float(abs(quad_area(self.corners)) ** 0.5 / 9)

    @property
    def centre(self) -> Array:
        return np.asarray(self.nodes[4:6, 4:6].mean((0, 1)))

    def at(self, weights: Array) -> tuple[Array, Array]:
        """The x and the y, each (n, n), of the points whose ticks `blend` made into weights."""
        x, y = self.nodes[..., 0], self.nodes[..., 1]
        return weights @ x @ weights.T, weights @ y @ weights.T

    def cell_centres(self) -> Array:
        """(81, 2)"""
        return np.stack(self.at(blend(np.arange(9) + 0.5)), -1).reshape(81, 2)

    def points(self, coordinates: Array) -> Array:
        """Where (..., 2) grid coordinates (across, down) lie in the picture."""
        across, down = (blend(ticks) for ticks in coordinates.reshape(-1, 2).T)
        rows = (down @ self.nodes.reshape(10, 20)).reshape(-1, 10, 2)
        return np.asarray(np.einsum("nc,nck->nk", across, rows).reshape(coordinates.shape))

    def contains(self, point: Array) -> bool:
        edges, spokes = self.corners[[1, 2, 3, 0]] - self.corners, point - self.corners
        sides = edges[:, 0] * spokes[:, 1] - edges[:, 1] * spokes[:, 0]
        return bool(sides.min() > 0 or sides.max() < 0)

    def scaled(self, factor: float) -> Lattice:
        return Lattice(self.nodes * np.float32(factor))
