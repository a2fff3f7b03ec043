import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of other people's pictures, digits and puzzles."""
    if "NONET_DATA" not in os.environ:
        pytest.skip("NONET_DATA is not set")
    return Path(os.environ["NONET_DATA"]).resolve()


@pytest.fixture(scope="session")
def examples():
    """Each example's label, with its `path`, by its name without the suffix."""
    folder = Path(__file__).parents[1] / "examples"
    labels = map(json.loads, (folder / "labels.jsonl").read_text().splitlines())
    return {
        Path(label["file"]).stem: SimpleNamespace(path=folder / label["file"], **label)
        for label in labels
    }


@pytest.fixture(scope="session")
def newspaper(examples):
    return examples["newspaper"]


@pytest.fixture(scope="session")
def in_progress(examples):
    return examples["in-progress"]


@pytest.fixture(scope="session")
def filmed():
    """A function from a puzzle to endless hand-held frames of it, always with the same motion."""
    from nonet.lattice import NODES, Lattice
    from nonet.puzzle import Position
    from nonet.render.board import board
    from nonet.render.raster import raster
    from nonet.training.synth.dice import Dice
    from nonet.training.synth.footage import footage
    from nonet.training.synth.scene import Scene

    def frames(puzzle, size=(480, 360)):
        pixels = raster(board(Position(puzzle)), pitch=40) // 8 * 7
        return footage(Scene(pixels, Lattice((NODES + 0.25) * 40)), Dice(1), size)

    return frames
