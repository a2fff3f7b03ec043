"""Score the reader on made-up photos of real puzzles, where everything is known.

    python benchmarks/synthetic.py writers   plain boards in hands that training never saw
    python benchmarks/synthetic.py messy     the same hands, with every pen, paper and bad habit
    python benchmarks/synthetic.py stress    printed boards at any angle, bent, small and dim

Tune with `--split validation`; the default, the test writers, is for reporting.
"""

import argparse
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from nonet import Grid, Position, generate, solve
from nonet.puzzle import Symmetry, cell_name
from nonet.training.evaluate import Report
from nonet.training.labels import Label
from nonet.training.synth.board import Ruling, blank
from nonet.training.synth.canvas import Pen, write
from nonet.training.synth.dice import Dice
from nonet.training.synth.fonts import Fonts
from nonet.training.synth.hands import Hands
from nonet.training.synth.paper import draw_paper
from nonet.training.synth.player import Player
from nonet.training.synth.scene import Scene, content_of, photograph, play
from nonet.vision.picture import Picture, limit_threads


def with_mistake(position: Position, dice: Dice) -> tuple[Position, tuple[str, ...]]:
    digits, cell = bytearray(position.entries.digits), dice.choice(position.entries.filled)
    digits[cell] = dice.choice([digit for digit in range(1, 10) if digit != digits[cell]])
    return replace(position, entries=Grid.of(digits)), (cell_name(cell),)


def plain_board(position: Position, hands: Hands, dice: Dice) -> np.ndarray:
    """Black print and a biro on white, so that only the handwriting is hard."""
    content, canvas, black = content_of(position), blank(np.full(3, 240)), np.full(3, 30)
    ruling, font = Ruling(content, dice, thin=1.2, thick=3), hands.fonts.printed(dice)
    ruling.draw(canvas, black, faint=1, edge=3)
    for cell in position.givens.filled:
        write(canvas, font.glyph(content.givens[cell]), *ruling.centre(cell), 28, Pen(black), dice)
    player = Player(canvas, ruling, hands, dice)
    player.pen = Pen(np.array([30, 40, dice.uniform(40, 160)]), width=dice.uniform(1.5, 2.8))
    player.size, player.glinting = dice.uniform(0.5, 0.75), 0
    player.enter(content.entries)
    return canvas


def any_printed_board(position: Position, hands: Hands, dice: Dice) -> np.ndarray:
    """Not one copied out by hand, which leaves no way to tell the player's digits."""
    while True:
        board = draw_paper(content_of(position), hands, dice)
        if not board.written[position.givens.filled].any():
            return board.image


def boards(kind: str, split: str, count: int) -> Iterator[tuple[Scene, Label]]:
    """But for `stress`, 30% to all open cells are filled, and every other board has a slip."""
    dice, fonts = Dice(f"{kind} {split}"), Fonts()
    writers = ["swiss", "pendigits" if split == "test" else "mnist"]
    hands = Hands(fonts, Path(os.environ["NONET_DATA"], "digits"), split, writers)
    puzzles = generate(count, seed=dice.getrandbits(32), symmetry=Symmetry.ROTATIONAL)
    for number, givens in enumerate(puzzles):
        solution, position, mistakes = solve(givens).solution, Position(givens), ()
        if kind != "stress":
            position = play(givens, solution, dice.uniform(0.3, 1), dice.choice([0, 0.5]), dice)
            position, mistakes = with_mistake(position, dice) if number % 2 else (position, ())
        draw = plain_board if kind == "writers" else any_printed_board
        scene = photograph(
            draw(position, hands, dice), fonts, dice, harshness=1 if kind == "stress" else 0.1
        )
        yield scene, Label(Path(str(number)), position.grid, givens, solution, mistakes=mistakes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["writers", "messy", "stress"])
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("-n", type=int, default=600)
    args = parser.parse_args()
    limit_threads()
    report, errors = Report(), []
    for scene, label in boards(args.kind, args.split, args.n):
        if result := report.add(Picture.from_array(scene.pixels), label):
            misses = np.linalg.norm(result.lattice.nodes - scene.lattice.nodes, axis=2)
            errors.append(misses.max() / scene.lattice.pitch)
    for name, figure in report.figures().items():
        print(f"{name:28} {figure:g}")
    print(f"{'grids found':28} {len(errors)}")
    print(f"{'worst node, in cells':28} {np.median(errors):.3f} at the median")
    print(*report.draw(Path("runs"), args.kind))


if __name__ == "__main__":
    main()
