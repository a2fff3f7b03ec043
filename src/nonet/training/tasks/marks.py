"""The marks network: nine detectors slide over a cell, and each reports its best match."""

from collections.abc import Iterator

import numpy as np
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from nonet.training.layers import Residual, conv
from nonet.training.loop import Batch
from nonet.training.material import Material
from nonet.training.synth.board import Board
from nonet.training.synth.dice import Dice
from nonet.training.tasks.cell_shots import cut, shoot, shuffled
from nonet.vision.views import MARKS_VIEW

BATCH = 96


class MarkReader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            conv(3, 16, 2, kernel=4),  # 28 x 28
            conv(16, 48, 2),  # 14 x 14
            conv(48, 48),
            conv(48, 96, 2),  # 7 x 7
            Residual(conv(96, 96)),
            Residual(conv(96, 96, kernel=1)),
        )
        self.head = nn.Conv2d(96, 9, 1)
        nn.init.constant_(self.head.get_parameter("bias"), -5)

    def forward(self, crops: Tensor) -> Tensor:
        """(cells, side, side, 3) raw pixels -> (cells, 9) logits."""
        pixels = crops.permute(0, 3, 1, 2).float()
        sample = pixels[:, :, 6:-6:2, 6:-6:2]
        colour = sample.mean((2, 3), keepdim=True)
        scale = 2 * (sample - colour).abs().mean((1, 2, 3), keepdim=True) + 4
        matches: Tensor = self.head(self.shapes((pixels - colour) * scale.reciprocal()))
        return matches.float().flatten(2).logsumexp(2)


def _cells(board: Board, dice: Dice) -> list[Batch]:
    marked = np.flatnonzero(board.marks.max(1) > 0)
    if not len(marked):
        return []
    blank = np.flatnonzero((board.digits == 0) & (board.marked == 0))
    cells = np.concatenate(
        [dice.arrays.permutation(part)[:n] for part, n in ((marked, 32), (blank, 1))]
    )
    if board.medium == "photo":  # a real board has only a few
        cells = np.tile(cells, 2)
    crops = cut(shoot(board, dice, coarsest=24), cells, MARKS_VIEW, dice)
    return list(zip(crops, board.marks[cells], strict=True))


def batches(material: Material) -> Iterator[Batch]:
    real = [board for board in material.real_boards if board.marks.max() > 0]
    boards, dice = material.mix(material.studio.marked_board, real, uses=3), material.dice
    for cells in shuffled(lambda: _cells(boards(), dice), BATCH, dice):
        crops, marks = zip(*cells, strict=True)
        yield np.stack(crops), np.stack(marks)


def loss(output: Tensor, target: Tensor) -> dict[str, Tensor]:
    return {"marks": binary_cross_entropy_with_logits(output, target.float())}
