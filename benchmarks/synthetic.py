"""Score the reader on made-up photos of real puzzles, where everything is known.

    python benchmarks/synthetic.py writers   boards in hands that training never saw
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
from nonet.training.synth.dice import Dice
from nonet.training.synth.fonts import Fonts
from nonet.training.synth.hands import Hands
from nonet.training.synth.paper import draw_paper
from nonet.training.synth.scene import Scene, content_of, photograph, play
from nonet.vision.picture import Picture, limit_threads


def with_mistake(position: Position, dice: Dice) -> tuple[Position, tuple[str, ...]]:
    digits, cell = bytearray(position.entries.digits), dice.choice(position.entries.filled)
    digits[cell] = dice.choice([digit for digit in range(1, 10) if digit != digits[cell]])
    return replace(position, entries=Grid.of(digits)), (cell_name(cell),)


def boards(kind: str, split: str, count: int) -> Iterator[tuple[Scene, Label]]:
    """For `writers`, 30% to all of the open cells are filled, and every other board has a slip."""
    dice, fonts = Dice(f"{kind} {split}"), Fonts()
    writers = ["swiss", "pendigits" if split == "test" else "mnist"]
    hands = Hands(fonts, Path(os.environ["NONET_DATA"], "digits"), split, writers)
    puzzles = generate(count, seed=dice.getrandbits(32), symmetry=Symmetry.ROTATIONAL)
    for number, givens in enumerate(puzzles):
        solution, position, mistakes = solve(givens).solution, Position(givens), ()
        if kind == "writers":
            position = play(givens, solution, dice.uniform(0.3, 1), dice.choice([0, 0.5]), dice)
            position, mistakes = with_mistake(position, dice) if number % 2 else (position, ())
        while (board := draw_paper(content_of(position), hands, dice)).written[givens.filled].any():
            pass  # copied out by hand, which leaves no way to tell the player's digits
        scene = photograph(board.image, fonts, dice, harshness=1 if kind == "stress" else 0.1)
        yield scene, Label(Path(str(number)), position.grid, givens, solution, mistakes=mistakes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["writers", "stress"])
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
