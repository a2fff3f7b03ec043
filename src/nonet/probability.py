"""From a network's logits to probabilities."""

import numpy as np

from nonet.arrays import Array


def sigmoid(logits: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-logits.clip(-40, 40))))


def softmax(logits: Array) -> Array:
    """Along the last axis."""
    odds = np.exp((logits - logits.max(-1, keepdims=True)).clip(-40))
    return np.asarray(odds / odds.sum(-1, keepdims=True))
