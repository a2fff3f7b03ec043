"""Whole books and folders, through the command line.

python benchmarks/batches.py [books] [folders]
"""

import json
import os
import sys
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from timing import NONET, timed

import nonet
from nonet.inputs.pdf import Pdf
from nonet.render.sheet import sheet

FOLDER = Path("runs/batches")  # inputs are made once and kept
PAGES = 200


def scanned(pixels: np.ndarray, random: np.random.Generator) -> Image.Image:
    """At 200 dpi in grey: askew, soft, unevenly lit, grainy and dusty."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    size = grey.shape[::-1]
    turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), random.uniform(-2, 2), 1)
    grey = cv2.GaussianBlur(cv2.warpAffine(grey, turn, size, borderValue=255), (0, 0), 1.1)
    light = cv2.resize(random.uniform(0.72, 0.9, (4, 3)).astype(np.float32), size)
    grey = 20 + grey * light + 10 * random.standard_normal(grey.shape, np.float32)
    grey[random.random(grey.shape, np.float32) < 0.001] = 30
    return Image.fromarray(grey.clip(0, 255).astype(np.uint8))


def books() -> None:
    puzzles = nonet.generate(6 * PAGES, seed=200)
    vector, scan = FOLDER / "vector.pdf", FOLDER / "scan.pdf"
    if not scan.exists():
        vector.write_bytes(sheet(puzzles, per_page=6))
        book, random = Pdf(vector.read_bytes()), np.random.default_rng(0)
        first, *rest = (scanned(book.page(n).colour(), random) for n in range(PAGES))
        first.save(scan, save_all=True, append_images=rest, resolution=205, quality=60)
    for path in (vector, scan):
        cost, output = timed(*NONET, "solve", "--json", "--jobs", 2, "--pages", f"1-{PAGES}", path)
        read = [r["givens"] for r in map(json.loads, output.splitlines()) if r["solution"]]
        exact = sum(map(str.__eq__, read, puzzles, strict=False))
        print(
            f"{path.name}: {exact} of {len(puzzles)} exact and in order, in "
            f"{len(output.splitlines())} records; {len(read) / cost.seconds:.0f} a second; {cost}"
        )


def folder_of(count: int) -> Path:
    photos = sorted(Path(os.environ["NONET_DATA"], "pictures/dev/printed").resolve().glob("*.jpg"))
    if not (folder := FOLDER / str(count)).exists():
        folder.mkdir()
        for number in range(count):
            (folder / f"{number}.jpg").symlink_to(photos[number % len(photos)])
    return folder


def folders() -> None:
    for count, jobs in ((1000, 1), (1000, 2), (1000, 1), (1000, 2), (10_000, 2)):
        cost, output = timed(*NONET, "solve", "--json", "--jobs", jobs, folder_of(count))
        rate = output.count(b'"solved"') / cost.seconds
        print(
            f"{count:,} pictures on {jobs} core(s): {rate:.0f} solved a second; {cost}", flush=True
        )


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    for part in (books, folders):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
