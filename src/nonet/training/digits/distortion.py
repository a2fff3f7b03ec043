"""The same digits as a slightly different hand would have written them."""

import numpy as np
import torch
from torch.nn import functional

from nonet.arrays import Array
from nonet.digits.framing import SIDE

# Standard deviations at full strength, where the frame runs from -1 to 1.
TURN, ZOOM, SKEW, SHIFT, WOBBLE = 0.15, 0.08, 0.07, 0.07, 0.055
PRESSURE = 0.35  # of the logarithm of a gamma, which thickens or thins soft strokes
# Resampling blurs. Unless that is undone, a network takes every crisp digit for one of MNIST's.
SHARPENING, FOCUS = 0.11, 0.035  # the mean that undoes it, and a standard deviation
KNOTS = 5  # each way, of the net that bends a frame

_SMOOTH = functional.interpolate(torch.eye(KNOTS)[None, None], (KNOTS, SIDE), mode="bicubic")[0, 0]
_NEIGHBOURS = torch.ones(SIDE - 1).diag(1) + torch.ones(SIDE - 1).diag(-1)


def distorted(frames: Array, strength: float) -> Array:
    """(n, 28, 28) -> the same in float32, each turned, stretched, moved, bent and re-inked."""
    count = len(frames)

    def chance(spread: float, *shape: int) -> torch.Tensor:
        return torch.randn(count, *shape).clamp(-2.2, 2.2) * (spread * strength)

    turn = chance(TURN, 1, 1) * torch.tensor([[0, -1], [1, 0]])
    linear = torch.linalg.matrix_exp(turn + chance(ZOOM, 1, 1) * torch.eye(2) + chance(SKEW, 2, 2))
    affine = torch.cat([linear, chance(SHIFT, 2, 1)], 2)
    grid = functional.affine_grid(affine, [count, 1, SIDE, SIDE], align_corners=False)
    bends = _SMOOTH.T @ chance(WOBBLE, 2, KNOTS, KNOTS) @ _SMOOTH
    pixels = torch.from_numpy(frames.astype(np.float32))[:, None] / 255
    moved = functional.grid_sample(pixels, grid + bends.permute(0, 2, 3, 1), align_corners=False)
    lens = torch.eye(SIDE) + (SHARPENING + chance(FOCUS, 1, 1)) * (
        2 * torch.eye(SIDE) - _NEIGHBOURS
    )
    crisp = (lens @ moved[:, 0] @ lens).clamp(0, 1)
    return (255 * crisp ** chance(PRESSURE, 1, 1).exp()).numpy()
