"""The tracker on one core: its speed, its aim, what pooling buys, and real clips.

python benchmarks/video.py [speed] [aim] [blur] [real]
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median

import cv2
import numpy as np
from synthetic import any_printed_board

import nonet
from nonet.render.board import annotations
from nonet.render.overlay import Overlay
from nonet.training.synth.dice import Dice
from nonet.training.synth.fonts import Fonts
from nonet.training.synth.footage import footage
from nonet.training.synth.hands import Hands
from nonet.training.synth.scene import Scene, photograph
from nonet.vision.picture import limit_threads


def pages(count: int, seed: str) -> Iterator[tuple[Scene, nonet.Grid, Dice]]:
    hands = Hands(Fonts(), sources=["letterforms"])
    for number, givens in enumerate(nonet.generate(count, seed=len(seed), symmetry="rotational")):
        dice = Dice(f"{seed} {number}")
        board = any_printed_board(nonet.Position(givens), hands, dice)
        yield photograph(board, hands.fonts, dice, 0.1, 900), nonet.solve(givens).solution, dice


def track_and_paint(frames: list[np.ndarray]) -> None:
    tracker, overlay = nonet.Tracker(), None
    for pixels in frames:
        if (result := tracker.update(pixels)).solution:
            overlay = overlay or Overlay(annotations(result))
            overlay.paint(pixels, result.lattice)


def speed() -> None:
    rates = []
    for page, _, dice in pages(8, "speed"):
        frames = [frame.pixels for frame in islice(footage(page, dice), 150)]
        nonet.scan(frames[0])
        start = time.perf_counter()
        for pixels in frames[::5]:
            nonet.scan(pixels)
        middle = time.perf_counter()
        track_and_paint(frames)
        rates.append((150 / (time.perf_counter() - middle), 30 / (middle - start)))
    ratios = [tracked / afresh for tracked, afresh in rates]
    tracked, afresh = zip(*rates, strict=True)
    print(
        f"tracking and overlay: {median(tracked):.0f} frames a second, {min(tracked):.0f} at worst"
    )
    print(f"scanning afresh, with no overlay: {median(afresh):.0f}")
    print(f"ratio: {median(ratios):.1f}, {min(ratios):.1f} at worst")


def aim() -> None:
    errors, jumps, shown = [], [], 0
    for page, solution, dice in pages(20, "aim"):
        tracker, before = nonet.Tracker(), None
        for frame in islice(footage(page, dice), 90):
            if (result := tracker.update(frame.pixels)).solution == solution:
                miss = (
                    result.lattice.cell_centres() - frame.lattice.cell_centres()
                ) / frame.lattice.pitch
                errors.append(np.linalg.norm(miss, axis=1).max())
                jumps += [] if before is None else [np.linalg.norm(miss - before, axis=1).max()]
                before, shown = miss, shown + 1
    print(f"answered: {shown} of {20 * 90} frames")
    for name, values in (("worst cell's error", errors), ("its jump between frames", jumps)):
        print(f"{name}, in cells: median {median(values):.3f}, most {max(values):.3f}")


def blur() -> None:
    for smear in (0.3, 0.4, 0.5):
        alone = pooled = only_pooled = wrong = 0
        for page, solution, dice in pages(30, "blurred"):
            tracker = nonet.Tracker()
            frames = [
                f.pixels for f in islice(footage(page, dice, (480, 360), shake=smear, noise=6), 30)
            ]
            stills = {nonet.scan(pixels)[0].solution for pixels in frames}
            tracked = {tracker.update(pixels).solution for pixels in frames}
            alone, pooled = alone + (solution in stills), pooled + (solution in tracked)
            only_pooled += solution in tracked - stills
            wrong += bool(tracked - {None, solution})
        print(
            f"smeared over {smear} cells, of 30 clips: some frame alone reads {alone}; the tracker "
            f"reads {pooled}, {only_pooled} of them with no readable frame; wrong {wrong}"
        )


def real() -> None:
    folder, waits = Path(os.environ["NONET_DATA"], "pictures/dev/video"), []
    for label in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        capture, tracker, seen = cv2.VideoCapture(folder / label["file"]), nonet.Tracker(), []
        while not (seen and seen[-1].solution == label["solution"]):
            seen.append(tracker.update(cv2.cvtColor(capture.read()[1], cv2.COLOR_BGR2RGB)))
        waits.append((len(seen), sum(result.lattice is not None for result in seen)))
    for name, frames in zip(
        ("from the start", "with a grid in view"), zip(*waits, strict=True), strict=True
    ):
        print(f"frames to the first answer, {name}: median {median(frames)}, most {max(frames)}")


if __name__ == "__main__":
    limit_threads()
    for part in (speed, aim, blur, real):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
