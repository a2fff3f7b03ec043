"""The digit recogniser's published figures.

    python benchmarks/digits.py accuracy    # MNIST, doodles, other writers
    python benchmarks/digits.py receipts
    python benchmarks/digits.py speed

They use the test splits. With --validation they use held-out training digits, for making choices.
"""

import argparse
import os
import runpy
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from nonet import digits
from nonet.digits.datasets import load
from nonet.digits.framing import frame
from nonet.digits.ink import NoDigitError
from nonet.digits.recogniser import Recogniser
from nonet.training.digit_sets import pendigits, swiss
from nonet.training.digits.other_hands import HELD_OUT_PENS, doodle
from nonet.training.digits.train import split
from nonet.training.synth.dice import Dice

DATA = Path(os.environ["NONET_DATA"], "digits")
RECEIPTS = 1000


def mnist(validation):
    return (
        split(load([DATA / "mnist"], "train"))[1] if validation else load([DATA / "mnist"], "test")
    )


def score(name, pictures, labels, **switches):
    frames = np.zeros((len(labels), 28, 28), np.uint8)
    for index, picture in enumerate(pictures):
        try:
            frames[index] = frame(picture, **switches)
        except NoDigitError:
            continue
    chances = Recogniser().probabilities(frames)
    wrong = ((chances.argmax(1) != labels) | ~chances.any(1)).sum()
    print(f"{name:40} {1 - wrong / len(labels):7.2%}  {wrong} wrong of {len(labels):,}")


def accuracy(validation):
    print(f"{Recogniser().path.stat().st_size:,} bytes")
    test = mnist(validation)
    score("MNIST", test.frames, test.labels)
    enlarged = (
        cv2.resize(255 - it, (112, 112), interpolation=cv2.INTER_CUBIC) for it in test.frames
    )
    score("MNIST, four times the size, dark on light", enlarged, test.labels)
    scans = swiss(DATA, "validation" if validation else "test")
    score("Swiss writers", (it.shape for it in scans), [it.digit for it in scans])
    pens = pendigits(DATA, "train" if validation else "test")
    pens = [pen for pen in pens if pen.writer in HELD_OUT_PENS or not validation]
    for switches in ({}, {"blur": False}, {"centre": False}, {"centre": False, "blur": False}):
        dice = Dice("benchmark")
        name = "doodles" + "".join(f", no {switch}" for switch in switches)
        score(name, (doodle(it.shape, dice) for it in pens), [it.digit for it in pens], **switches)


def receipts(validation):
    example = runpy.run_path(str(Path(__file__).parents[1] / "examples/receipt.py"))
    hands, rng = mnist(validation), np.random.default_rng(0)
    for honest in (True, False):
        tally = Counter()
        for _ in range(RECEIPTS):
            amounts = example["invent"](rng)
            if not honest:  # one digit of the total is written wrong
                total = str(amounts[-1])
                place = int(rng.integers(len(total)))
                other = rng.choice([d for d in "0123456789"[place == 0 :] if d != total[place]])
                amounts[-1] = int(total[:place] + other + total[place + 1 :])
            try:
                rows = example["read_rows"](example["write"](amounts, hands, rng))
            except ValueError:
                tally["refused"] += 1
                continue
            receipt = example["settle"](rows)
            tally["exact without the sum"] += receipt.seen == amounts
            tally["exact with it"] += receipt.read == amounts
            tally[f"{receipt.verdict}, {'rightly' if receipt.read == amounts else 'mis'} read"] += 1
        print(f"{RECEIPTS:,} receipts that", "add up" if honest else "do not add up")
        print("".join(f"  {name:32} {count:5}\n" for name, count in sorted(tally.items())), end="")


def rate(name, count, work):
    def seconds():
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    best = min(seconds() for _ in range(3))
    print(f"{name:48} {count / best:9,.0f} a second  {best:6.2f} s")


def speed(validation):
    frames = np.resize(mnist(validation).frames, (28_000, 28, 28))  # as many as Kaggle's test.csv
    dice = Dice(0)
    doodles = [doodle(pen.shape, dice) for pen in pendigits(DATA, "train")[:1000]]
    for threads in (1, None):
        work = partial(digits.probabilities, frames, threads=threads)
        rate(f"Python, an array of 28x28, threads={threads}", len(frames), work)
    rate("Python, one 28x28 at a time", 1000, lambda: list(map(digits.predict, frames[:1000])))
    rate("Python, one 280x280 at a time", 1000, lambda: list(map(digits.predict, doodles)))

    def command(*arguments):
        words = [sys.executable, "-m", "nonet", "digits", "predict", *arguments]
        return partial(subprocess.run, words, check=True, capture_output=True)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        header = ",".join(f"pixel{n}" for n in range(784))
        np.savetxt(
            folder / "test.csv", frames.reshape(-1, 784), "%d", ",", header=header, comments=""
        )
        for kind, pictures in (("28x28", frames[:10_000]), ("280x280", doodles)):
            (folder / kind).mkdir()
            for number, picture in enumerate(pictures):
                cv2.imwrite(str(folder / kind / f"{number}.png"), picture)
            rate(
                f"command, {len(pictures):,} PNG files of {kind}",
                len(pictures),
                command(folder / kind),
            )
        rate(
            "command, test.csv", len(frames), command(folder / "test.csv", "-o", folder / "out.csv")
        )
        rate("command, one picture", 1, command(folder / "280x280/0.png"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("figures", choices=["accuracy", "receipts", "speed"])
    parser.add_argument("--validation", action="store_true")
    options = parser.parse_args()
    globals()[options.figures](options.validation)
