"""Pictures of a classifier's faults."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from nonet.arrays import Array
from nonet.training.metrics import reliability

MOST_ON_A_SHEET = 120


def plot_confusion(counts: Array, names: Sequence[str], path: Path) -> None:
    figure = Figure(figsize=(6, 5.6), layout="constrained")
    axes = figure.subplots()
    shades = np.log1p(counts)
    axes.imshow(shades, cmap="Blues")
    for row, column in np.argwhere(counts):
        colour = "white" if shades[row, column] > 0.6 * shades.max() else "black"
        axes.text(column, row, counts[row, column], ha="center", va="center", color=colour, size=9)
    axes.set_xticks(range(len(names)), names)
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="read as", ylabel="labelled")
    figure.savefig(path)


def plot_sheet(pictures: Sequence[tuple[Array, str]], path: Path) -> None:
    """Small pictures with captions, ten to a row."""
    shown = pictures[:MOST_ON_A_SHEET]
    rows = max(1, -(-len(shown) // 10))
    figure = Figure(figsize=(12, 1.5 * rows + 0.4), layout="constrained")
    figure.suptitle(f"{len(shown)} of {len(pictures)} misread")
    for place, (picture, caption) in enumerate(shown, 1):
        axes = figure.add_subplot(rows, 10, place)
        axes.imshow(picture)
        axes.set_title(caption, size=7, parse_math=False)
        axes.set_axis_off()
    figure.savefig(path)


def plot_reliability(sets: Mapping[str, tuple[Array, Array]], path: Path) -> None:
    """Each set is (confidence, whether right). Log scales let the small risks show."""
    figure = Figure(figsize=(5.5, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.loglog([1e-5, 1], [1e-5, 1], ":", color="grey", label="perfect calibration")
    for name, (confidence, right) in sets.items():
        doubt, errors, _ = reliability(1 - confidence, ~right, np.logspace(-4, -0.5, 8))
        axes.loglog(
            doubt[errors > 0], errors[errors > 0], "o-", label=f"{name} ({len(right):,} cells)"
        )
    axes.set(xlabel="doubt that the network states", ylabel="share of such cells misread")
    axes.legend()
    figure.savefig(path, dpi=90)


def plot_curves(
    epochs: Sequence[float], sets: Mapping[str, Sequence[Mapping[str, float]]], path: Path
) -> None:
    """Each set has its named figures at each of the epochs. Every name gets a panel."""
    names = list(next(iter(sets.values()))[0])
    figure = Figure(figsize=(4.5 * len(names), 3.6), layout="constrained")
    for axes, name in zip(figure.subplots(1, len(names), squeeze=False)[0], names, strict=True):
        for label, history in sets.items():
            axes.plot(epochs, [figures[name] for figures in history], ".-", label=label)
        axes.set(xlabel="epoch", ylabel=name)
        axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path)
