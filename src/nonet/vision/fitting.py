"""From rough corners to a lattice that follows every line of a bent page."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from nonet.arrays import Array
from nonet.lattice import NODES, SQUARE, Lattice, blend, mesh, project
from nonet.probability import sigmoid
from nonet.vision import networks
from nonet.vision.picture import Picture, PictureError
from nonet.vision.views import LATTICE_ANSWER, LATTICE_VIEW, local_contrast

PASSES = 6
SETTLED = 0.3  # cells: after a move this small, the next would be a few hundredths
HOPELESS = 0.1  # a score that a second pass still has not beaten
UNEVEN = 0.2  # between neighbouring cells' sizes; real bends stay under half of that
SMALLEST_PITCH = 3  # pixels

VIEW_WEIGHTS = blend(LATTICE_VIEW.ticks(4.5))
ANSWER_WEIGHTS = blend(LATTICE_ANSWER.ticks(4.5))
ANSWER_POINTS = mesh(LATTICE_ANSWER.ticks(4.5)).reshape(-1, 2)
ON_GRID = np.abs(ANSWER_POINTS - 4.5).max(1) < 4.5
ACROSS_GRID = round(9 * LATTICE_ANSWER.pitch)


def _stiffness() -> Array:
    """(100, 100): the bending energy of a thin plate through the nodes."""
    same, slope, curve = (np.diff(np.eye(10), order, axis=0) for order in range(3))
    bends = np.kron(curve, same), np.kron(same, curve), np.kron(slope, slope)
    return np.asarray(0.5 * sum(bend.T @ bend for bend in bends) + 1e-3 * np.eye(100), np.float32)


STIFFNESS = _stiffness()


class Fit(NamedTuple):
    lattice: Lattice
    score: float  # 0 to 1: how much of it the network recognises as a Sudoku's grid
    weakest: float  # the same for its worst cell, which is low where the lattice has slipped

    @property
    def convincing(self) -> bool:
        return self.score > 0.75

    @property
    def steady(self) -> bool:
        return self.weakest > 0.55


def flat_lattice(corners: Array) -> Lattice:
    return Lattice(project(NODES, cv2.getPerspectiveTransform(SQUARE, corners)))


def marked_lattice(picture: Picture, corners: Sequence[Sequence[float]]) -> Lattice:
    """From four corners that a person marked, in any order."""
    points = np.array(corners, np.float32)
    if np.abs(points).max() < 4 * max(picture.width, picture.height):
        x, y = (points - points.mean(0)).T
        clockwise = points[np.argsort((np.arctan2(y, x) + math.pi) % math.tau)]
        if cv2.isContourConvex(clockwise) and _plausible(picture, guess := flat_lattice(clockwise)):
            return guess
    raise PictureError("those corners do not enclose a grid in the picture")


def fit(picture: Picture, guess: Lattice) -> Fit | None:
    """A slip by a cell can hold a lattice fast, so an unsteady one starts again, ironed flat."""
    first = _settle(picture, guess)
    if first is None or first.steady or first.score < 0.5:
        return first
    second = _settle(picture, flat_lattice(first.lattice.corners))
    return second if second and second.score > first.score else first


def _settle(picture: Picture, lattice: Lattice) -> Fit | None:
    """Refine the lattice until it stops moving."""
    for attempt in range(PASSES):
        better = _refine(picture, lattice) if _plausible(picture, lattice) else None
        if better is None or (attempt and better.score < HOPELESS):
            return None
        moved = np.abs(better.lattice.nodes - lattice.nodes).max() / lattice.pitch
        lattice, score, weakest = better
        if moved < SETTLED and (attempt or better.steady):
            return None if _squeezed(picture, lattice) else better
    sound = _plausible(picture, lattice) and not _squeezed(picture, lattice)
    return Fit(lattice, 0.8 * score, weakest) if sound else None


def _squeezed(picture: Picture, lattice: Lattice) -> bool:
    """Whether nine cells were packed into the eight or fewer that the picture's edge leaves."""
    if picture.shows_around(lattice.nodes.reshape(-1, 2), lattice.pitch / 2).all():
        return False
    flat = project(lattice.nodes, cv2.getPerspectiveTransform(lattice.corners, SQUARE))
    sizes = np.vstack([np.diff(flat[..., 0]), np.diff(flat[..., 1].T)])
    lines = np.vstack([lattice.nodes, lattice.nodes.swapaxes(0, 1)])
    middles = (lines[:, 1:] + lines[:, :-1]) / 2
    sizes[~picture.shows(middles[..., 0], middles[..., 1])] = np.nan  # those are only guessed
    return bool((np.abs(np.diff(sizes)) > UNEVEN * np.maximum(sizes[:, 1:], sizes[:, :-1])).any())


def _plausible(picture: Picture, lattice: Lattice) -> bool:
    return (
        SMALLEST_PITCH < lattice.pitch < max(picture.width, picture.height) / 5
        and cv2.isContourConvex(lattice.corners)
        and bool(picture.shows(*lattice.centre))
    )


def _refine(picture: Picture, lattice: Lattice) -> Fit | None:
    view = local_contrast(picture.flatten(lattice, VIEW_WEIGHTS, LATTICE_VIEW.pitch, grey=True))
    view *= picture.shows(*lattice.at(VIEW_WEIGHTS))
    answer = networks.run("lattice", view[None])[0].reshape(7, -1).T
    rough, cosines, sines = ANSWER_POINTS + answer[:, :2], answer[:, 2:4], answer[:, 4:6]

    snap = (np.arctan2(sines, cosines) / math.tau - rough + 0.5) % 1 - 0.5
    coordinates = rough + snap
    crispness = np.minimum(np.hypot(sines, cosines), 1)
    sureness = sigmoid(answer[:, 6]) * crispness[:, 0] * crispness[:, 1]
    # Half a cell from the rough answer, the snap could have gone either way.
    weights = sureness * (1.5 - 3 * np.maximum(*np.abs(snap).T)).clip(0.05, 1)
    used = (np.maximum(*np.abs(coordinates - 4.5).T) < 4.6) & (weights > 0.1 * weights.max())
    if used.sum() < 120:
        return None
    pixels = np.stack(lattice.at(ANSWER_WEIGHTS), -1).reshape(-1, 2)
    nodes = _surface(coordinates[used], pixels[used], weights[used] / weights.max(), lattice.pitch)
    if nodes is None:
        return None
    on_grid = sureness[ON_GRID].reshape(ACROSS_GRID, ACROSS_GRID)
    by_cell = cv2.resize(on_grid, (9, 9), interpolation=cv2.INTER_AREA)
    return Fit(Lattice(nodes), float(by_cell.mean()), float(by_cell.min()))


def _surface(coordinates: Array, pixels: Array, weights: Array, pitch: float) -> Array | None:
    """Nodes that take grid coordinates to their pixels: a plane in perspective, gently bent."""
    plane, _ = cv2.findHomography(coordinates[::5], pixels[::5])
    if plane is None:
        return None
    left_over = pixels - project(coordinates, plane)
    pull = (blend(coordinates[:, 1])[:, :, None] * blend(coordinates[:, 0])[:, None]).reshape(
        -1, 100
    )
    for _ in range(2):
        weighted = pull.T * weights
        _, bend = cv2.solve(
            weighted @ pull + STIFFNESS, weighted @ left_over, flags=cv2.DECOMP_CHOLESKY
        )
        misses = np.square(pull @ bend - left_over).sum(1) / np.float32(0.12 * pitch) ** 2
        if misses.max() < 4:
            break
        weights = weights / (1 + misses)  # some pixels snapped to the wrong cell: try without them
    return np.asarray(project(NODES, plane) + bend.reshape(10, 10, 2))
