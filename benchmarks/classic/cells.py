"""Reading 28x28 cells with the tutorials' networks."""

import cv2
import numpy as np
import torch
from torch import nn

from nonet.vision.views import View

VIEW = View(28, 0.84)  # the cell without its lines


def dense() -> nn.Module:
    return nn.Sequential(
        nn.Flatten(),
        nn.Linear(784, 256),
        nn.ReLU(),
        nn.Linear(256, 64),
        nn.ReLU(),
        nn.Linear(64, 10),
    )


def lenet() -> nn.Module:
    return nn.Sequential(
        *(nn.Conv2d(1, 32, 5, padding=2), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(32, 64, 5, padding=2), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Flatten(), nn.Linear(3136, 1024), nn.ReLU(), nn.Dropout(0.5), nn.Linear(1024, 10)),
    ).to(memory_format=torch.channels_last)


def raw(crops: np.ndarray) -> np.ndarray:
    """A board's cells as light ink on black, like MNIST, with the board's darkest ink white."""
    grey = crops.mean(3, dtype="f")
    ink = (np.median(grey, (1, 2), keepdims=True) - grey).clip(0)
    return (ink / (np.percentile(ink, 99) + 1)).clip(0, 1)


def thresholded(crops: np.ndarray) -> np.ndarray:
    greys = (cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY) for crop in crops)
    options = 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 15, 7
    return np.array([cv2.adaptiveThreshold(grey, *options) for grey in greys], "f")


def fit(network: nn.Module, images: np.ndarray, labels: np.ndarray, epochs: int) -> nn.Module:
    inputs, targets = torch.tensor(images, dtype=torch.float32)[:, None], torch.tensor(labels)
    batches = [batch for _ in range(epochs) for batch in torch.randperm(len(labels)).split(128)]
    adam = torch.optim.Adam(network.train().parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(adam, 1, 0, len(batches))
    for batch in batches:
        shifted = inputs[batch].roll(torch.randint(-2, 3, (2,)).tolist(), (2, 3))
        with torch.autocast("cpu", torch.bfloat16):
            loss = nn.functional.cross_entropy(network(shifted), targets[batch])
        adam.zero_grad()
        loss.backward()
        adam.step()
        schedule.step()
    return network.eval()


@torch.no_grad()
def probabilities(network: nn.Module, images: np.ndarray) -> np.ndarray:
    return network(torch.tensor(images, dtype=torch.float32)[:, None]).softmax(1).numpy()
