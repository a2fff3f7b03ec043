"""Time the reader on one core, from file to solution, beside general OCR.

python benchmarks/reader.py [PATH/ocr_baseline.py]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from PIL import Image
from timing import NONET, timed

import nonet
from nonet.vision.picture import limit_threads

DEV = Path(os.environ["NONET_DATA"], "pictures/dev")


def milliseconds(job: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(1000 * (time.perf_counter() - start))
    return median(times)


def pictures(folder: str) -> list[Path]:
    return sorted(path for path in (DEV / folder).iterdir() if path.suffix != ".jsonl")


def scan_time(folder: str) -> float:
    return median(milliseconds(partial(nonet.scan, path)) for path in pictures(folder))


def half_scale_decode(path: Path) -> None:
    with Image.open(path) as image:
        image.draft("RGB", (image.width // 2, image.height // 2))
        image.load()


def main() -> None:
    limit_threads()
    printed = pictures("printed")
    nonet.scan(printed[0])
    for folder in ("wild", "screens", "handwritten", "filled", "no-grid"):
        print(f"{folder:12} {scan_time(folder):6.1f} ms at the median")
    for _ in range(5):  # in turns, since a shared machine's speed drifts
        ours = scan_time("printed")
        print(f"{'printed':12} {ours:6.1f} ms at the median")
        for baseline in sys.argv[1:]:
            lines = subprocess.check_output([sys.executable, baseline, *printed]).splitlines()
            theirs = median(json.loads(line)["milliseconds"] for line in lines)
            print(f"{'  by OCR':12} {theirs:6.1f} ms: {theirs / ours:.1f} times as long")
    for path in pictures("full-size"):
        ours, decode = (milliseconds(partial(job, path)) for job in (nonet.scan, half_scale_decode))
        print(f"{path.name}: {ours:.0f} ms, {ours / decode:.1f} times its half-scale decode")
    with tempfile.TemporaryDirectory() as cache:
        for name in ("first ever run", "fresh process"):
            print(f"{name}: {timed(*NONET, 'solve', printed[0], NUMBA_CACHE_DIR=cache)[0]}")


if __name__ == "__main__":
    main()
