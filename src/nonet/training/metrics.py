"""Scores for any classifier."""

import numpy as np

from nonet.arrays import Array
from nonet.probability import softmax


def confusion(truth: Array, guess: Array, classes: int = 10) -> Array:
    """(classes, classes) counts: a row for each true class, a column for each guess."""
    pairs = np.ravel(truth).astype(int) * classes + np.ravel(guess)
    return np.bincount(pairs, minlength=classes**2).reshape(classes, classes)


def accuracy(counts: Array) -> float:
    return float(counts.trace() / max(counts.sum(), 1))


def macro_f1(counts: Array) -> float:
    """The mean F1 of the classes that occur or are guessed."""
    totals = counts.sum(0) + counts.sum(1)
    return (
        float(np.mean(2 * counts.diagonal()[totals > 0] / totals[totals > 0]))
        if totals.any()
        else 0
    )


def reliability(confidence: Array, right: Array, edges: Array) -> tuple[Array, Array, Array]:
    """For each occupied bin between the edges: mean confidence, share right, and count."""
    bins = np.digitize(confidence, edges)
    counts = np.bincount(bins)
    used = counts > 0
    means = (np.bincount(bins, values)[used] / counts[used] for values in (confidence, right))
    return next(means), next(means), counts[used]


def best_temperature(logits: Array, truth: Array) -> float:
    """What to divide (n, classes) logits by for their probabilities to fit the truth best."""

    def misfit(temperature: float) -> float:
        return float(-np.log(softmax(logits / temperature)[np.arange(len(truth)), truth]).mean())

    return float(min(np.geomspace(0.5, 2, 41), key=misfit))
