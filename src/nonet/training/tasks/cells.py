"""The cell network: a CNN reads each cell, then the cells of a board are compared.

Size, colour and weight mean little in one cell. Beside the rest of the board they tell entries
from givens, marks from entries, and a faint digit from the ghost of one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from nonet.training.layers import Comparison, Residual, conv
from nonet.training.loop import Batch
from nonet.training.material import Material
from nonet.training.synth.board import PITCH, SIDE, UNKNOWN, Board
from nonet.training.synth.camera import ruin
from nonet.training.synth.covers import cover
from nonet.training.synth.dice import Dice
from nonet.training.tasks.cell_shots import cut, shoot, shuffled
from nonet.vision.views import CELL_OUTPUTS, CELL_VIEW, HIDDEN, POSES, posed

BOARDS, GROUP = 12, 20  # a batch holds some cells from each of several boards
WIDTH = 128


class CellReader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            conv(3, 32, 3, kernel=5),  # 16 x 16
            conv(32, 64, 2),  # 8 x 8
            Residual(conv(64, 64), conv(64, 64)),
            conv(64, 128, 2),  # 4 x 4
            Residual(conv(128, 128)),
            conv(128, 64, kernel=1),
        )
        self.summary = nn.Linear(64 * 4 * 4, WIDTH)
        self.tones = nn.Linear(7, WIDTH)
        self.compare = nn.Sequential(Comparison(WIDTH), Comparison(WIDTH), nn.LayerNorm(WIDTH))
        self.head = nn.Linear(WIDTH, sum(CELL_OUTPUTS))

    def forward(self, crops: Tensor) -> Tensor:
        """(boards, cells, side, side, 3) raw pixels -> (boards, cells, outputs) logits."""
        pixels = crops.flatten(0, 1).permute(0, 3, 1, 2).float()
        sample = pixels[:, :, 5:-4:3, 5:-4:3]  # plenty for a mean and a spread
        colour = sample.mean((2, 3), keepdim=True)
        spread = (sample - colour).abs().mean((1, 2, 3)).view(crops.shape[:2])
        # Scaled partly by the whole board's contrast, show-through stays faint.
        scale = 0.8 * spread + 1.2 * spread.mean(1, keepdim=True) + 4
        shapes = self.shapes((pixels - colour) * scale.reciprocal().view(-1, 1, 1, 1))
        cells = self.summary(shapes.permute(0, 2, 3, 1).reshape(*crops.shape[:2], -1))

        colour = colour.view(*crops.shape[:2], 3) / 128
        tones = [
            colour - 1,
            4 * (colour - colour.mean(1, keepdim=True)),
            scale.log()[..., None] - 3,
        ]
        logits: Tensor = self.head(self.compare(cells + self.tones(torch.cat(tones, 2))))
        return logits


def _groups(board: Board, dice: Dice) -> list[Batch]:
    """Groups of cells from one shot, each cell with a label for each output."""
    content = board.digits.copy()
    # Blank cells and print are soon learnt, so the others are picked more often.
    interest = 1 + 1.2 * (content > 0) + 1.3 * (board.entered == 1) + 2 * (board.marked == 1)
    if dice.chance(0.12):
        image, hidden = cover(board.image, dice)
        board = replace(board, image=image)
        content[hidden > 0.75] = HIDDEN
        interest += 3 * (hidden > 0)
    has_digit = (content > 0) & (content != HIDDEN)
    entered, written = np.where(has_digit, [board.entered, board.written], UNKNOWN)
    marked = np.where(content == 0, board.marked, UNKNOWN)
    labels = np.stack([content, entered, written, marked, np.zeros_like(content)], 1)

    if dice.chance(0.15):
        image = shoot(board, dice, coarsest=18)
        image = ruin(image, len(image) * PITCH / SIDE, dice)
    else:
        image = shoot(board, dice, coarsest=10.5)
    order = np.argsort(dice.arrays.exponential(size=81) / interest)
    count = 2 if np.count_nonzero(content) + np.count_nonzero(board.marked > 0) < 60 else 3
    groups = []
    for cells in dice.arrays.permutation(order[: count * GROUP]).reshape(count, GROUP):
        crops, targets = cut(image, cells, CELL_VIEW, dice), labels[cells]
        if dice.chance(0.09):  # askew: reading will turn the board and look again
            pose = dice.choice([1, 2, 2, 3, dice.randint(4, POSES - 1)])
            crops = np.moveaxis(posed(np.moveaxis(crops, 0, 2), pose), 2, 0)
            targets = np.tile([UNKNOWN] * 4 + [pose], (GROUP, 1))
        groups.append((crops, targets))
    return groups


def batches(material: Material) -> Iterator[Batch]:
    boards, dice = material.mix(material.studio.board, material.real_boards, uses=3), material.dice
    for groups in shuffled(lambda: _groups(boards(), dice), BOARDS, dice):
        crops, targets = zip(*groups, strict=True)
        yield np.stack(crops), np.stack(targets)


def _binary(logits: Tensor, labels: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(
        logits[:, 0], labels.float(), (labels != UNKNOWN).float()
    )


def loss(output: Tensor, target: Tensor) -> dict[str, Tensor]:
    content, entered, written, marked, pose = torch.split(output.flatten(0, 1), CELL_OUTPUTS, 1)
    labels = target.flatten(0, 1)
    return {
        "content": cross_entropy(content, labels[:, 0], ignore_index=UNKNOWN),
        "entered": 0.4 * _binary(entered, labels[:, 1]),
        "written": 0.1 * _binary(written, labels[:, 2]),
        "marked": 0.4 * _binary(marked, labels[:, 3]),
        "pose": 0.2 * cross_entropy(pose, labels[:, 4]),
    }


@torch.no_grad()
def calibrate(network: CellReader, held_out: Sequence[Batch]) -> float:
    """Divide the content logits by the temperature that fits held-out cells best; return it."""
    content = slice(CELL_OUTPUTS[0])
    logits = torch.cat([network(torch.from_numpy(crops)) for crops, _ in held_out])[..., content]
    labels = torch.cat([torch.from_numpy(targets[..., 0]) for _, targets in held_out]).flatten()

    def misfit(temperature: float) -> float:
        return float(
            cross_entropy(logits.flatten(0, 1) / temperature, labels, ignore_index=UNKNOWN)
        )

    temperature = float(min(np.geomspace(0.5, 2, 41), key=misfit))
    network.head.weight[content] /= temperature
    network.head.bias[content] /= temperature
    return temperature
