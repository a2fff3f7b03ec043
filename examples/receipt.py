"""Read a handwritten receipt, and use its total to repair a misread digit.

    python examples/receipt.py --make receipt.png    # fills one in with MNIST's test digits
    python examples/receipt.py receipt.png

A receipt is rows of boxes with a digit in each: the amounts, and last their total. The last two
boxes of a row are hundredths, and leading boxes may be left empty.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from nonet.arrays import Array
from nonet.digits import predict
from nonet.digits.datasets import load
from nonet.digits.labelled import Labelled
from nonet.likeliest import SearchLimitError, likeliest
from nonet.vision.picture import Picture

MIN_ODDS = 1e-3  # a digit that is clearer than this is never overruled by the sum
MIN_CONFIDENCE = 0.9
BOX, GAP = 64, 10  # pixels, on a made receipt


class Receipt(NamedTuple):
    seen: list[int]  # each row in hundredths, by the network's first choices
    read: list[int]  # and after any repair
    verdict: str  # "adds up", "repaired", "unsure" or "does not add up"


def find_boxes(grey: Array) -> list[list[Array]]:
    """The inside of each box, row by row."""
    ink = cv2.adaptiveThreshold(
        grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 51, 20
    )
    outlines, family = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [cv2.convexHull(it) for n, it in enumerate(outlines) if family[0, n, 3] >= 0]
    boxes = []
    for hole in holes:
        _, _, width, height = box = cv2.boundingRect(hole)
        if cv2.contourArea(hole) > 0.85 * width * height and 0.5 < width / height < 2:
            boxes.append(box)
    usual = np.median([height for *_, height in boxes] or 0)
    rows: list[list[tuple[int, ...]]] = []
    for box in sorted(boxes, key=lambda box: box[1]):
        if abs(box[3] - usual) < 0.25 * usual:
            if not rows or box[1] > rows[-1][-1][1] + usual / 2:
                rows.append([])
            rows[-1].append(tuple(box))
    if len(rows) < 2:
        raise ValueError("found no rows of boxes for amounts and a total")
    rim = round(0.05 * usual)
    return [
        [grey[y + rim : y + h - rim, x + rim : x + w - rim] for x, y, w, h in sorted(row)]
        for row in rows
    ]


def read_rows(grey: Array) -> list[list[list[float]]]:
    """For each row that is filled in, the ten probabilities of each of its digits."""
    rows = []
    for number, boxes in enumerate(find_boxes(grey), 1):
        chances = [predict(box).probabilities for box in boxes]
        written = [digit for digit in chances if digit]
        if written and chances[-len(written) :] != written:
            raise ValueError(f"row {number} has a box with no digit after its first digit")
        rows += [written] if written else []
    if len(rows) < 2:
        raise ValueError("the boxes hold no amounts and total")
    return rows


def settle(rows: list[list[list[float]]], min_odds: float = MIN_ODDS) -> Receipt:
    def amounts(digits: Sequence[int]) -> list[int]:
        rest = map(str, digits)
        return [int("".join(next(rest) for _ in row)) for row in rows]

    def adds_up(digits: Sequence[int]) -> bool:
        *items, total = amounts(digits)
        return sum(items) == total

    probabilities = np.concatenate(rows)
    seen = amounts(probabilities.argmax(1))
    try:
        reading = likeliest(probabilities, adds_up, min_odds=min_odds)
    except SearchLimitError:
        return Receipt(seen, seen, "unsure")
    if reading is None:
        return Receipt(seen, seen, "does not add up")
    if reading.confidence < MIN_CONFIDENCE:  # another digit could mend the sum about as well
        return Receipt(seen, seen, "unsure")
    return Receipt(seen, amounts(reading.symbols), "repaired" if reading.changed else "adds up")


def write(amounts: Sequence[int], digits: Labelled, rng: np.random.Generator) -> Array:
    """A picture of a receipt with these rows, the total included, in the given handwriting."""
    columns, pitch = len(str(max(amounts))), BOX + GAP
    page = np.full(((len(amounts) + 1) * pitch, (columns + 1) * pitch), 255, np.uint8)
    for row, amount in enumerate(amounts):
        for column, digit in enumerate(f"{amount:03}".rjust(columns)):
            x, y = (
                column * pitch + BOX // 2,
                row * pitch + BOX // 2 + GAP * (row == len(amounts) - 1),
            )
            if digit != " ":
                chosen = rng.choice(np.flatnonzero(digits.labels == int(digit)))
                ink = cv2.resize(
                    digits.frames[chosen], (BOX - 8, BOX - 8), interpolation=cv2.INTER_CUBIC
                )
                page[y + 4 : y + BOX - 4, x + 4 : x + BOX - 4] = 255 - 0.85 * ink
            cv2.rectangle(page, (x, y), (x + BOX, y + BOX), (90,), 2)
    return page


def invent(rng: np.random.Generator) -> list[int]:
    """Three to eight amounts from 1.00 to 999.99, and their total."""
    items = (10 ** rng.uniform(2, 5, rng.integers(3, 9))).astype(int).tolist()
    return [*items, sum(items)]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("picture", type=Path)
    parser.add_argument("--make", action="store_true", help="write a new PNG file to try it on")
    options = parser.parse_args()
    try:
        if options.make:
            rng = np.random.default_rng()
            page = write(invent(rng), load([], "test", print), rng)
            with options.picture.open("xb") as file:
                file.write(cv2.imencode(".png", page)[1].tobytes())
            return 0
        receipt = settle(read_rows(Picture.from_bytes(options.picture.read_bytes()).grey(0)))
    except (OSError, ValueError) as error:
        print(f"{options.picture}: {error}", file=sys.stderr)
        return 2
    for seen, read in zip(receipt.seen, receipt.read, strict=True):
        print(f"{read / 100:10.2f}" + f"  first read as {seen / 100:.2f}" * (seen != read))
    print(receipt.verdict)
    return receipt.verdict not in ("adds up", "repaired")


if __name__ == "__main__":
    sys.exit(int(main()))
