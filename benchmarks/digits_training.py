"""Time `nonet digits train` from start to saved model, and score that on MNIST's test digits.

python benchmarks/digits_training.py --epochs 1    # any options of the command
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MNIST = Path(os.environ["NONET_DATA"], "digits/mnist")


def digits(*arguments):
    words = [sys.executable, "-m", "nonet", "digits", *arguments]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout


with tempfile.TemporaryDirectory() as folder:
    model, started = Path(folder, "digits.onnx"), time.perf_counter()
    digits("train", MNIST, "-o", model, *sys.argv[1:])
    seconds = time.perf_counter() - started
    accuracy = json.loads(digits("eval", MNIST, "--model", model, "--json"))["accuracy"]
    print(f"{accuracy:.2%} of the test digits, in {seconds:.1f} s; {model.stat().st_size:,} bytes")
