"""Time `nonet digits train` from start to saved model, and score that on MNIST's test digits.

python benchmarks/digits_training.py --epochs 1    # any options of the command
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

MNIST = Path(os.environ["NONET_DATA"], "digits/mnist")
EARLY = 30  # seconds


def digits(*arguments):
    words = [sys.executable, "-m", "nonet", "digits", *arguments]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout


def score(model):
    accuracy = json.loads(digits("eval", MNIST, "--model", model, "--json"))["accuracy"]
    return f"{accuracy:.2%} of the test digits"


with tempfile.TemporaryDirectory() as folder:
    model, early = Path(folder, "digits.onnx"), Path(folder, "early.safetensors")
    snapshot = threading.Timer(EARLY, shutil.copy, (model.with_suffix(early.suffix), early))
    snapshot.start()
    started = time.perf_counter()
    digits("train", MNIST, "-o", model, *sys.argv[1:])
    seconds = time.perf_counter() - started
    snapshot.cancel()
    print(f"{score(model)} after {seconds:.0f} s; {model.stat().st_size:,} bytes")
    if early.exists():
        digits("train", MNIST, "--from", early, "--epochs", "0", "-o", Path(folder, "then.onnx"))
        print(f"{score(Path(folder, 'then.onnx'))} from the checkpoint as it was at {EARLY} s")
