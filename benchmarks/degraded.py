"""Spoil real pictures step by step. Accuracy may fall, but never into a wrong answer.

python benchmarks/degraded.py [--split train] [--every N] [--plot FILE]

Tune on `--split train`; the default, `dev`, is for reporting.
"""

import argparse
import io
import json
import os
import random
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

import nonet
from nonet.lattice import Lattice
from nonet.vision.picture import limit_threads

FOLDERS = "printed bent wild screens filled handwritten other-hands mistakes invalid"
Spoiler = Callable[[Image.Image, Lattice, float, random.Random], Image.Image]


def shrink(image, lattice, pitch, chance):
    scale = min(1, pitch / lattice.pitch)
    return image.resize([max(1, round(side * scale)) for side in image.size], Image.LANCZOS)


def blur(image, lattice, cells, chance):
    return image.filter(ImageFilter.GaussianBlur(cells * lattice.pitch))


def compress(image, lattice, quality, chance):
    shrink(image, lattice, 32, chance).save(file := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(file)


def darken(image, lattice, light, chance):
    noise = np.random.default_rng(chance.getrandbits(32)).standard_normal(image.size[::-1], "f4")
    dim = np.asarray(image) * np.float32(light) + 2 * noise[..., None]
    return Image.fromarray(dim.round().clip(0, 255).astype(np.uint8))


def rotate(image, lattice, degrees, chance):
    return image.rotate(degrees, Image.BILINEAR, expand=True, fillcolor="grey")


def mirror(image, lattice, degrees, chance):
    return rotate(ImageOps.mirror(image), lattice, degrees, chance)


def crop(image, lattice, rows, chance):
    """Along the picture's edge, so that about this many rows or columns are lost."""
    side, box = chance.randrange(4), [0, 0, *image.size]
    along = np.sort(lattice.corners[:, side % 2])
    edge = along[:2].mean() if side < 2 else along[2:].mean()
    box[side] = round(edge + rows * lattice.pitch * (1 if side < 2 else -1))
    return image.crop(box)


def cover(image, lattice, cells, chance):
    """With blots of ink, skin, glare or any colour."""
    pen = ImageDraw.Draw(image := image.copy())
    for x, y in chance.sample(lattice.cell_centres().tolist(), cells):
        colour = chance.choice([(25,) * 3, (205, 155, 125), (255,) * 3, tuple(chance.randbytes(3))])
        x, y = (at + chance.uniform(-0.2, 0.2) * lattice.pitch for at in (x, y))
        pen.circle((x, y), chance.uniform(0.35, 0.6) * lattice.pitch, colour)
    return image


STEPS: dict[Spoiler, tuple[str, list[float]]] = {
    shrink: ("pixels a cell", [20, 14, 11, 9, 7]),
    blur: ("radius in cells", [0.04, 0.07, 0.1, 0.13, 0.17]),
    compress: ("JPEG quality", [20, 10, 5, 2]),
    darken: ("share of light", [0.2, 0.1, 0.05, 0.025]),
    rotate: ("degrees", [20, 45, 110, 180]),
    mirror: ("then degrees", [0, 90]),
    crop: ("rows lost", [0.3, 0.6, 1, 2]),
    cover: ("cells", [1, 3, 6, 12]),
}


def outcome(label: dict, results: list[nonet.Result], others: set) -> str:
    """`others` are the solutions of the picture's other grids."""
    worst = "declined"
    for result in results:
        if result.solution and result.solution not in {label["solution"], *others}:
            return "wrong"
        if result.solution and result.solution == label["solution"]:
            if set(result.mistakes) - set(label.get("mistakes", ())):
                return "blamed"
            worst = "right"
    if worst == "declined" and results[0].status in ("no_solution", "many_solutions"):
        return "right" if results[0].status == label.get("status") else "called invalid"
    return worst


def trials(path: Path, label: dict) -> list[tuple[str, float, str]]:
    limit_threads()
    image = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
    image.thumbnail((1200, 1200))
    clean = nonet.scan(image)
    grids = [result for result in clean if result.lattice]
    if not grids:
        return []
    main = max(
        grids, key=lambda r: sum(map(str.__eq__, r.position.grid, label["digits"], strict=True))
    )
    scans = {
        (spoil.__name__, step): nonet.scan(
            spoil(image, main.lattice, step, random.Random(f"{path.name} {step}"))
        )
        for spoil, (_, steps) in STEPS.items()
        for step in steps
    }
    # Other grids have no labels, and one at the picture's edge is not found every time.
    answers = [{result.solution for result in results} for results in scans.values()]
    beside = Counter(chain(*(each for each in answers if label["solution"] in each - {None})))
    others = {result.solution for result in clean if result is not main}
    others |= {solution for solution, times in beside.items() if times >= 5}
    found = [(*trial, outcome(label, results, others)) for trial, results in scans.items()]
    for kind, step, verdict in found:
        if verdict not in ("right", "declined"):
            print(f"{verdict}: {path.parent.name}/{path.name} {kind} {step}", flush=True)
    return found


def plot(counts: dict[tuple[str, float], Counter], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((10, 4.6), layout="constrained")
    colours = {"right": "#2a7de1", "declined": "#d5d9e0", "called invalid": "#f0a020"}
    colours |= {"blamed": "#a040d0", "wrong": "#e02030"}
    for axes, (spoil, (unit, steps)) in zip(
        figure.subplots(2, 4, sharey=True).flat, STEPS.items(), strict=True
    ):
        rows, below = [counts[spoil.__name__, step] for step in steps], 0
        for verdict, colour in colours.items():
            shares = np.array([100 * row[verdict] / row.total() for row in rows])
            axes.bar(list(map(str, steps)), shares, bottom=below, color=colour, label=verdict)
            below += shares
        axes.set(title=spoil.__name__, xlabel=unit, ylim=(0, 100))
    figure.supylabel("% of pictures")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5)
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["train", "dev"], default="dev")
    parser.add_argument("--every", type=int, default=1, help="take only each nth picture")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()
    folders = [Path(os.environ["NONET_DATA"], "pictures", args.split, f) for f in FOLDERS.split()]
    labelled = [
        (folder / label["file"], label)
        for folder in folders
        if folder.is_dir()
        for label in map(json.loads, (folder / "labels.jsonl").read_text().splitlines())
        if label["digits"]
    ]
    counts: dict[tuple[str, float], Counter] = defaultdict(Counter)
    with ProcessPoolExecutor(args.jobs) as pool:
        for found in pool.map(trials, *zip(*labelled[:: args.every], strict=True)):
            for kind, step, verdict in found:
                counts[kind, step][verdict] += 1
    for (kind, step), row in counts.items():
        print(f"{kind:9}{step:<7}", dict(row.most_common()))
    print("in all", dict((total := sum(counts.values(), Counter())).most_common()), total.total())
    if args.plot:
        plot(counts, args.plot)


if __name__ == "__main__":
    main()
