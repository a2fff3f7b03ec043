"""The coach's soundness, its agreement with Sudoku Explainer, and its speed on one core.

NONET_DATA=... python benchmarks/coach.py [paths] [ratings] [hints] [hardest] [peers] [generate]

`peers` needs `pip install dedoku pencilmark`.
"""

import os
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np

import nonet
from nonet.puzzle import Grid, Level, parse_cell

PUZZLES = Path(os.environ["NONET_DATA"], "puzzles")
RATED = [(p, float(r)) for p, r in map(str.split, (PUZZLES / "rated.txt").read_text().splitlines())]
HARDEST = (PUZZLES / "hardest-1106.txt").read_text().split()


def timed(function: Callable[..., object], *arguments: object, **options: object) -> tuple:
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


def warm_up() -> None:
    """Load, or compile, every technique."""
    nonet.hint(RATED[-1][0], all=True), nonet.rate(RATED[-1][0])


def paths() -> None:
    """Every step of every whole path, against the solver's answer."""
    for name, puzzles in (("rated", [p for p, _ in RATED]), ("hardest-1106", HARDEST)):
        reached = false = 0
        uses: Counter[str] = Counter()
        for puzzle in puzzles:
            solution, grid = nonet.solve(puzzle).solution, list(puzzle)
            for step in nonet.hint(puzzle, all=True).steps:
                uses[step.technique] += 1
                false += any(solution[parse_cell(c)] == str(d) for c, d in step.eliminations)
                false += any(solution[parse_cell(c)] != str(d) for c, d in step.placements)
                for cell, digit in step.placements:
                    grid[parse_cell(cell)] = str(digit)
            reached += "".join(grid) == solution
        print(f"{name}: {reached} of {len(puzzles)} solved, {false} of {uses.total()} steps false")
        print("   ", dict(uses.most_common()), flush=True)


def spearman(a: np.ndarray, b: np.ndarray) -> float:
    def ranks(values: np.ndarray) -> np.ndarray:
        _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
        return (counts.cumsum() - counts / 2)[which]

    return float(np.corrcoef(ranks(a), ranks(b))[0, 1])


def ratings() -> None:
    theirs = np.array([rating for _, rating in RATED])
    results, seconds = zip(*(timed(nonet.rate, puzzle) for puzzle, _ in RATED), strict=True)
    ours, seconds = np.array([result.rating for result in results]), np.array(seconds)
    levels = np.array([Level.of(rating) for rating in theirs])
    same_level = levels == np.array([result.level for result in results])
    studied = np.arange(len(RATED)) % 4 == 0  # only these were compared during development
    for name, part in (("all", studied | ~studied), ("studied", studied), ("others", ~studied)):
        low = part & (theirs < 6.2)
        print(
            f"{name:8}{part.sum():5}  Spearman {spearman(theirs[part], ours[part]):.4f}, "
            f"under 6.2 {spearman(theirs[low], ours[low]):.4f}; "
            f"same level {same_level[part].mean():.2%}; same rating "
            f"{(theirs == ours)[part].mean():.1%}, under 6.2 {(theirs == ours)[low].mean():.1%}"
        )
    for level in Level:
        spent = seconds[levels == level] * 1e3
        print(f"{level:11}median {np.median(spent):.3f} ms, slowest {spent.max():.1f} ms")
    print(f"all in {seconds.sum():.1f} s")


def hints() -> None:
    """From the givens, and then from each position that following the hints leads to."""

    def report(name: str, seconds: list[float]) -> None:
        median, most, worst = np.percentile(seconds, [50, 99, 100]) * 1e3
        print(f"{name}: {len(seconds)}, median {median:.2f} ms, 99% {most:.1f}, worst {worst:.0f}")

    report("first hints", [timed(nonet.hint, puzzle)[1] for puzzle, _ in RATED])
    seconds = []
    for puzzle, _ in RATED:
        entries = ["."] * 81
        while True:
            position = nonet.Position(Grid(puzzle), Grid("".join(entries)))
            hint, spent = timed(nonet.hint, position)
            if not hint.steps:
                break
            seconds.append(spent)
            ((cell, digit),) = hint.steps[-1].placements
            entries[parse_cell(cell)] = str(digit)
    report("all hints", seconds)


def hardest() -> None:
    for ask in (nonet.hint, nonet.rate):
        answers, seconds = zip(*(timed(ask, puzzle) for puzzle in HARDEST[::10]), strict=True)
        print(f"{ask.__name__}: median {np.median(seconds):.2f} s, worst {max(seconds):.2f} s")
    print("rated from", min(a.rating for a in answers), "to", max(a.rating for a in answers))


def peers() -> None:
    import dedoku
    import pencilmark

    def compare(name: str, puzzles: list[str], finishes: Callable[[str], bool]) -> None:
        runs = [(*timed(finishes, puzzle), timed(nonet.rate, puzzle)[1]) for puzzle in puzzles]
        theirs, ours = np.array([run[1:] for run in runs if run[0]]).T * 1e3
        print(
            f"{name}: finishes {len(ours)} of {len(puzzles)}; mean {theirs.mean():.1f} ms against "
            f"{ours.mean():.2f}, {theirs.mean() / ours.mean():.0f}x; median {np.median(theirs):.1f}"
            f" against {np.median(ours):.2f}, {np.median(theirs) / np.median(ours):.0f}x",
            flush=True,
        )

    def pencilmark_rates(puzzle: str) -> bool:
        """In the quickest of its modes."""
        card = pencilmark.rate(puzzle, mode="computer", fields=["band"], allow_guessing=True)
        return card["band"] != "Unknown"

    pencilmark_rates(RATED[0][0])
    compare("dedoku", [p for p, _ in RATED[5::20]], lambda puzzle: dedoku.solve(puzzle).solved)
    compare("pencilmark", [p for p, _ in RATED[5::400]], pencilmark_rates)


def generate() -> None:
    for level in Level:
        nonet.generate(level=level, threads=1)
        _, seconds = timed(nonet.generate, 500, level=level, seed=1, threads=1)
        print(f"{level:11}{seconds / 500 * 1e3:.2f} ms a puzzle")


if __name__ == "__main__":
    warm_up()
    parts = {part.__name__: part for part in (paths, ratings, hints, hardest, peers, generate)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
