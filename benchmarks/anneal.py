"""Measure the annealer on one core, checking every answer.

    NONET_DATA=... python benchmarks/anneal.py [PART ...]

docs/annealing.md gives the method and the figures. `difficulty` needs matplotlib.
"""

import argparse
import os
import random
import sys
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np

import nonet
from nonet.annealing import outlook
from nonet.annealing.settings import TUNINGS, Network, Order
from nonet.annealing.trace import Trace
from nonet.puzzle import Grid, is_solution

TARGETS = {"rated": 0.999, "17-clue": 0.999, "top1465": 0.995, "hardest-1106": 0.9}
TARGET_AUC = 0.9
NO_HURRY = 60  # seconds, where the limit is a number of runs
PLOT = Path(__file__).parents[1] / "docs" / "annealing-difficulty.png"
missed = []


def lines(name):
    return Path(os.environ["NONET_DATA"], "puzzles", f"{name}.txt").read_text().splitlines()


def puzzles(name, most=None):
    every = [line[:81] for line in lines(name)]
    return random.Random(0).sample(every, most) if most and most < len(every) else every


def solved(puzzle, result):
    assert result.status == "stuck" or is_solution(result.solution, puzzle)
    return result.status == "settled"


def share_solved(grids, **options):
    return np.mean([solved(p, nonet.anneal(p, seconds=NO_HURRY, **options)) for p in grids])


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def targets():
    """The default, in 1 s: puzzles, solved, target, median, mean and most ms, median sweeps"""
    for name, target in TARGETS.items():
        grids, good, times, sweeps = puzzles(name, 2000 if name == "17-clue" else None), 0, [], []
        for puzzle in grids:
            start = time.perf_counter()
            result = nonet.anneal(puzzle, seconds=1)
            times.append(1000 * (time.perf_counter() - start))
            good += solved(puzzle, result) and times[-1] <= 1000
            sweeps.append(result.sweeps)
        spread = (f"{measure(times):.2f}" for measure in (np.median, np.mean, np.max))
        row(name, len(grids), good, f"{target:.1%}", *spread, f"{np.median(sweeps):.0f}")
        missed.extend([name] * (good < target * len(grids)))


def networks():
    """375 of each set: solved by one run / by any of 160"""
    row("", *TARGETS)
    for network in Network:
        shares = (
            [share_solved(grids, network=network, runs=runs, patient=True) for runs in (1, 160)]
            for grids in (puzzles(name, 375) for name in TARGETS)
        )
        row(network, *(f"{one:.1%} / {many:.1%}" for one, many in shares))


def ingredients():
    """hardest-1106, at most 800 runs: solved, mean sweeps"""
    for name, change in {
        "all": {},
        "no restraint": {"restraint": 0.0},
        "no fatigue": {"fatigue": 0.0},
        "no multipliers": {"step": 0.0},
        "random order": {"order": Order.RANDOM},
    }.items():
        tuning = TUNINGS[Network.IMPROVED]._replace(**change)
        with patch.dict(TUNINGS, {Network.IMPROVED: tuning}):
            grids = puzzles("hardest-1106")
            results = [nonet.anneal(puzzle, seconds=NO_HURRY, runs=800) for puzzle in grids]
        share = np.mean(list(map(solved, grids, results, strict=True)))
        row(name, f"{share:.1%}", f"{np.mean([result.sweeps for result in results]):,.0f}")


def third_way(grids, network):
    """One run each: whether it succeeds, whether it has yet to, and those runs' traces there."""
    age, wins, still_open, states = outlook.reading_age(TUNINGS[network].sweeps), [], [], []
    for puzzle in grids:
        result = nonet.anneal(puzzle, network=network, runs=1, seconds=NO_HURRY)
        film = result.film()
        wins.append(solved(puzzle, result))
        still_open.append(film.outlook is not None and film.trace.broken[age] > 0)
        if still_open[-1]:
            states.append([values[age] for values in film.trace])
    return np.array(wins), np.array(still_open), Trace(*np.array(states).T)


def auc(scores, wins):
    """The chance that a winner outscores a loser."""
    losers = np.sort(scores[~wins])
    ranks = [np.searchsorted(losers, scores[wins], side) for side in ("left", "right")]
    return np.mean(ranks) / len(losers)


def sign():
    """One run on each of rated: successes, AUC; of those with a clash left: runs, successes, AUC"""
    for network in outlook.WEIGHTS:
        wins, still_open, trace = third_way(puzzles("rated"), network)
        chances = np.ones(len(wins))
        chances[still_open] = outlook.chances(network, trace)
        overall, among_open = auc(chances, wins), auc(chances[still_open], wins[still_open])
        late = still_open.sum(), wins[still_open].sum(), f"{among_open:.3f}"
        row(network, wins.sum(), f"{overall:.3f}", *late)
        missed.extend(["AUC"] * int(network is Network.POTTS and overall < TARGET_AUC))


def restarts():
    """1,000 of rated, solved within 24,000 sweeps: finishing every run, and heeding the sign"""
    for network in outlook.WEIGHTS:
        shares = []
        for patient, runs in ((True, 160), (False, 480)):
            options = {"network": network, "patient": patient, "runs": runs, "seconds": NO_HURRY}
            results = [(p, nonet.anneal(p, **options)) for p in puzzles("rated", 1000)]
            shares.append(np.mean([solved(p, r) and r.sweeps <= 24_000 for p, r in results]))
        row(network, *(f"{share:.1%}" for share in shares))


def difficulty():
    """One run on each of rated: solved; and a plot of that against the rating"""
    import matplotlib.pyplot as plt

    grids, ratings = zip(*(line.split() for line in lines("rated")), strict=True)
    ratings = np.array(ratings, float)
    bands = np.digitize(ratings, [1.5, 2, 2.5, 3.3, 4, 5, 6.5, 7.5, 8.5])
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.3), layout="constrained")
    for network in reversed(Network):
        results = [nonet.anneal(p, network=network, runs=1, seconds=NO_HURRY) for p in grids]
        wins = np.array(list(map(solved, grids, results, strict=True)))
        sweeps = np.array([result.sweeps for result in results])
        points = [
            (ratings[band].mean(), 100 * wins[band].mean(), won.mean() if len(won) > 4 else np.nan)
            for band in (bands == number for number in np.unique(bands))
            for won in [sweeps[band & wins]]
        ]
        across, *heights = zip(*points, strict=True)
        for axes, height in zip((left, right), heights, strict=True):
            axes.plot(across, height, "o-", label=network, markersize=4)
        row(network, f"{wins.mean():.1%}")
    for axes, title in ((left, "Solved by one run, %"), (right, "Mean sweeps of a solving run")):
        axes.set(title=title, xlabel="Sudoku Explainer rating")
        axes.spines[["top", "right"]].set_visible(False)
    right.set_ylim(0)
    figure.legend(*left.get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(PLOT, dpi=100)


def fit():
    """Weights for the early sign, from generated puzzles with up to six more givens"""
    dice, grids = random.Random(1), []
    for puzzle in nonet.generate(8000, seed=1, symmetry="rotational", threads=1):
        solution, more = nonet.solve(puzzle).solution, dice.sample(range(81), dice.randint(0, 6))
        grids.append(Grid("".join((solution if i in more else puzzle)[i] for i in range(81))))
    for network in outlook.WEIGHTS:
        wins, still_open, trace = third_way(grids, network)
        features, weights, ridge = outlook.features(trace), np.zeros(5), 0.01
        for _ in range(30):  # Newton's method
            chances = 1 / (1 + np.exp(-features @ weights))
            curvature = features.T * chances * (1 - chances) @ features + ridge * np.eye(5)
            slope = features.T @ (wins[still_open] - chances) - ridge * weights
            weights += np.linalg.solve(curvature, slope)
        row(network, tuple(weights.round(2).tolist()), wins[still_open].sum(), still_open.sum())


def main():
    every = (targets, networks, ingredients, sign, restarts, difficulty, fit)
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default, targets")
    names = parser.parse_args().parts or ["targets"]
    if not parts.keys() >= set(names) or "NONET_DATA" not in os.environ:
        parser.error(f"name parts among {', '.join(parts)}, with NONET_DATA set")
    nonet.anneal("." * 81)  # compiles
    for name in names:
        print(f"\n{parts[name].__doc__}")
        parts[name]()
    sys.exit(f"missed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
