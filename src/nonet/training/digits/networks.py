"""The digit networks. Each scales raw frames itself, so that the scaling is saved with it."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn

from nonet.digits.framing import SIDE
from nonet.training.layers import Residual, conv

type Layers = tuple[list[nn.Module], list[nn.Module]]  # those that see shapes, and the dense head


def _mlp(*hidden: int) -> Layers:
    widths = (SIDE * SIDE, *hidden)
    dense = [layer for pair in pairwise(widths) for layer in (nn.Linear(*pair), nn.ReLU())]
    return [], [*dense, nn.Linear(widths[-1], 10)]


def _pooled(inputs: int, outputs: int, kernel: int, padding: int = 0) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, kernel, 1, padding), nn.MaxPool2d(2), nn.ReLU())


def _cnn(first: int, second: int, dense: int) -> Layers:
    shapes = [_pooled(1, first, 3), _pooled(first, second, 3)]  # 13 x 13, 5 x 5
    return shapes, [nn.Linear(second * 5 * 5, dense), nn.ReLU(), nn.Linear(dense, 10)]


def _lenet(first: int, second: int, dense: int) -> Layers:
    shapes = [_pooled(1, first, 5, 2), _pooled(first, second, 5, 2)]  # 14 x 14, 7 x 7
    head = [nn.Linear(second * 7 * 7, dense), nn.ReLU(), nn.Dropout(0.5), nn.Linear(dense, 10)]
    return shapes, head


def _resnet(fine: int, middle: int, coarse: int) -> Layers:
    shapes: list[nn.Module] = [
        conv(1, fine, 2, kernel=6),  # 14 x 14
        conv(fine, fine),
        conv(fine, middle, 2),  # 7 x 7
        Residual(conv(middle, middle), conv(middle, middle)),
        conv(middle, coarse, 2),  # 4 x 4
        Residual(conv(coarse, coarse)),
        nn.AdaptiveAvgPool2d(1),
    ]
    return shapes, [nn.Linear(coarse, 10)]


class Design(NamedTuple):
    layers: Callable[..., Layers]
    hidden: tuple[int, ...]
    epochs: int
    rate: float
    distortion: float = 1  # a network with no convolutions cannot take as much


BEST = "resnet"
DESIGNS = {
    BEST: Design(_resnet, (32, 64, 96), 10, 4e-3),
    "mlp": Design(_mlp, (64, 64), 20, 3e-3, 0.5),
    "cnn": Design(_cnn, (32, 64, 128), 6, 3e-3),
    "lenet": Design(_lenet, (32, 64, 1024), 4, 1.5e-3),
}


class Classifier(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, design: str, hidden: Sequence[int]) -> None:
        super().__init__()
        usual = DESIGNS[design].hidden
        if design != "mlp" and len(hidden) != len(usual):
            example = ",".join(map(str, usual))
            raise ValueError(f"{design} takes {len(usual)} widths, such as --hidden {example}")
        self.design, self.hidden = design, list(hidden)
        shapes, head = DESIGNS[design].layers(*hidden)
        self.shapes, self.head = nn.Sequential(*shapes), nn.Sequential(*head)
        self.register_buffer("mean", torch.tensor(0.0))
        self.register_buffer("spread", torch.tensor(1.0))

    def forward(self, frames: Tensor) -> Tensor:
        """(n, 28, 28) pixels from 0 to 255 -> (n, 10) logits."""
        scaled = (frames[:, None].float() - self.mean) / self.spread
        logits: Tensor = self.head(self.shapes(scaled).flatten(1))
        return logits
