"""The pieces that the networks are built from."""

from collections.abc import Sequence
from itertools import pairwise

from torch import Tensor, nn
from torch.nn import functional


def conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    padding = (kernel - stride + 1) // 2
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class Residual(nn.Sequential):
    def forward(self, input: Tensor) -> Tensor:
        change: Tensor = super().forward(input)  # type: ignore[no-untyped-call]
        return input + change


class Hourglass(nn.Module):
    """A U-Net: halve the resolution once for each width, then climb back to the first."""

    def __init__(self, stem: nn.Module, widths: Sequence[int], outputs: int) -> None:
        super().__init__()
        steps = list(pairwise(widths))
        self.stem = stem
        self.down = nn.ModuleList(
            nn.Sequential(conv(fine, coarse, 2), Residual(conv(coarse, coarse)))
            for fine, coarse in steps
        )
        self.narrow = nn.ModuleList(conv(coarse, fine, kernel=1) for fine, coarse in steps[::-1])
        self.merge = nn.ModuleList(conv(fine, fine) for fine, _ in steps[::-1])
        self.head = nn.Conv2d(widths[0], outputs, 1)
        self.head.weight.data *= 0.2

    def forward(self, grey: Tensor) -> Tensor:
        levels = [self.stem(grey[:, None])]  # (batch, height, width) ->
        for down in self.down:
            levels.append(down(levels[-1]))
        x = levels.pop()
        for narrow, merge in zip(self.narrow, self.merge, strict=True):
            x = merge(levels.pop() + functional.interpolate(narrow(x), scale_factor=2.0))
        answer: Tensor = self.head(x)  # (batch, outputs, height / stride, width / stride)
        return answer


class Comparison(nn.Module):
    """Self-attention among a board's cells. They carry no positions, so it cannot learn rules."""

    HEADS = 4

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.mix = nn.Linear(width, width)
        self.think = Residual(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.mix.weight.data *= 0.2

    def forward(self, cells: Tensor) -> Tensor:
        heads = self.project(cells).unflatten(2, (3 * self.HEADS, -1)).transpose(1, 2)
        query, key, value = heads.split(self.HEADS, 1)  # (boards, HEADS, cells, width / HEADS)
        attention = (
            query @ key.transpose(2, 3) * (self.mix.in_features / self.HEADS) ** -0.5
        ).softmax(-1)
        thought: Tensor = self.think(
            cells + self.mix((attention @ value).transpose(1, 2).flatten(2))
        )
        return thought
