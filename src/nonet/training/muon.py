"""Muon (Keller Jordan, 2024): momentum whose update is made orthogonal, for any weight's shape."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

MOMENTUM = 0.93
WEIGHT_DECAY = 0.05


def _orthogonal(matrix: Tensor) -> Tensor:
    """Push every singular value towards one, by a quintic Newton-Schulz iteration."""
    tall = matrix.shape[0] > matrix.shape[1]
    x = matrix.T if tall else matrix
    x = x / (x.norm() + 1e-7)
    for _ in range(4):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.T if tall else x


class Optimiser:
    """Muon for the hidden layers' matrices; Adam for heads, biases and norms."""

    def __init__(
        self, parameters: Iterable[tuple[str, nn.Parameter]], precision: torch.dtype
    ) -> None:
        self.precision = precision  # of the orthogonalising; emulated bfloat16 is very slow
        self.velocities: dict[Tensor, Tensor] = {}
        others = []
        for name, parameter in parameters:
            if parameter.ndim > 1 and "head" not in name:
                self.velocities[parameter] = torch.zeros_like(parameter)
            else:
                others.append(parameter)
        self.adam = torch.optim.Adam(others, betas=(0.9, 0.98), fused=True)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()
        for weight, velocity in self.velocities.items():
            assert weight.grad is not None
            velocity.lerp_(weight.grad, 1 - MOMENTUM)
            update = _orthogonal(weight.grad.lerp(velocity, MOMENTUM).flatten(1).to(self.precision))
            size = 0.2 * max(update.shape) ** 0.5  # that of an Adam update, so one rate serves both
            weight.mul_(1 - rate * WEIGHT_DECAY).sub_(
                update.reshape(weight.shape), alpha=rate * size
            )
