"""A run of the annealer: its board at any sweep, its curves, and files of both."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from nonet.annealing.film import Film
from nonet.arrays import Array
from nonet.files import replacing
from nonet.puzzle import Position
from nonet.render.board import DIGIT_SIZE, MARK_SIZE, board
from nonet.render.raster import raster
from nonet.render.shapes import Box, Frame, Ink, Line, Shape, Text, between, mark_place, within
from nonet.render.svg import svg

PICTURES = (".png", ".jpg", ".jpeg", ".svg")
ANIMATIONS = (".gif", ".webp", ".apng")
MOST_FRAMES = 90
PITCH = 56  # pixels to a cell

CAPTIONED = Frame(-0.25, -0.25, 9.5, 10.1)
WITH_CURVES = CAPTIONED._replace(width=19.6)
CURVES = {
    "temperature": Ink.DOUBT,
    "energy": Ink.SOLVED,
    "entropy, in bits": Ink.LINK,
    "broken constraints": Ink.MISTAKE,
}
_LEFT, _WIDTH, _HEIGHT, _SPACING, _LABEL = 10.5, 8.6, 1.6, 2.3, 0.3  # of the curves


def cooling_board(film: Film, frame: int) -> Iterator[Shape]:
    """A mark is as dark as its digit is likely, and grows with its lead over the others."""
    activity, trace = film.boards[frame], film.trace
    for cell in film.clashing(frame).nonzero()[0].tolist():
        yield Box(within(cell, 0, 0), (1, 1), Ink.MISTAKE, 0.2 * float(activity[cell].max()) ** 4)
    yield from board(Position(film.givens))
    for cell, index in np.argwhere(film.candidates & (activity > 0.005)).tolist():
        likelihood = float(activity[cell, index])
        growth = round(max(2 * likelihood - float(activity[cell].sum()), 0) ** 2, 1)
        place = between(mark_place(cell, index + 1), within(cell), growth)
        size = MARK_SIZE + growth * (DIGIT_SIZE - MARK_SIZE)
        yield Text(str(index + 1), place, size, Ink.SOLVED, bold=True, opacity=likelihood**0.6)
    yield Text(f"sweep {frame}", (0, 9.45), 0.34, Ink.GIVEN, align=0)
    yield Text(f"temperature {trace.temperature[frame]:.2f}", (4.5, 9.45), 0.34, Ink.MARK)
    yield Text(f"{trace.broken[frame]} broken", (9, 9.45), 0.34, Ink.MARK, align=1)


def curves(film: Film) -> Iterator[Shape]:
    """Four charts to the right of the board. A dashed line marks the state that was reported."""
    last = len(film.boards) - 1
    across = _LEFT + _WIDTH * np.arange(last + 1) / last
    for row, ((name, ink), values) in enumerate(zip(CURVES.items(), film.trace, strict=True)):
        yield from _chart(name, ink, across, values, foot=0.5 + _HEIGHT + row * _SPACING)
    reported = across[film.reported]
    yield Line(((reported, 0.5), (reported, 9)), Ink.RULE, 0.02, dashed=True, opacity=0.6)
    for sweep in sorted({round(last * quarter / 4) for quarter in range(5)}):
        yield Text(str(sweep), (across[sweep], 9.25), _LABEL, Ink.MARK)
    yield Text("sweep", (_LEFT + _WIDTH / 2, 9.6), _LABEL, Ink.MARK)


def _chart(name: str, ink: Ink, across: Array, values: Array, foot: float) -> Iterator[Shape]:
    most, top = float(values.max()), foot - _HEIGHT
    yield Text(name, (_LEFT, top - 0.3), 0.32, ink, bold=True, align=0)
    yield Box((_LEFT, top), (_WIDTH, _HEIGHT), Ink.RULE, 0.05)
    yield Text("0", (_LEFT - 0.12, foot - 0.05), _LABEL, Ink.MARK, align=1)
    if most:
        yield Text(f"{most:.3g}", (_LEFT - 0.12, top + 0.05), _LABEL, Ink.MARK, align=1)
    down = foot - _HEIGHT * values / (most or 1)
    yield Line(tuple(zip(across.tolist(), down.tolist(), strict=True)), ink, 0.04)


def save(film: Film, path: Path) -> None:
    """By its suffix: the curves beside the last board, or the board as an animation."""
    suffix, last = path.suffix.lower(), len(film.boards) - 1
    with replacing(path) as partial:
        if suffix in ANIMATIONS:
            _animate(film, partial)
            return
        shapes = [*cooling_board(film, last), *curves(film)]
        if suffix == ".svg":
            partial.write_text(svg(shapes, WITH_CURVES, pitch=PITCH), encoding="utf-8")
        else:
            Image.fromarray(raster(shapes, WITH_CURVES, pitch=PITCH)).save(partial, quality=90)


def _animate(film: Film, path: Path) -> None:
    frames = np.unique(np.linspace(0, len(film.boards) - 1, MOST_FRAMES).round().astype(int))
    pictures = [
        Image.fromarray(raster(cooling_board(film, frame), CAPTIONED, pitch=PITCH))
        for frame in frames.tolist()
    ]
    if path.suffix.lower() == ".gif":  # Pillow's own choice of colours takes three times as long
        pictures = [picture.quantize(128, Image.Quantize.FASTOCTREE) for picture in pictures]
    first, *rest = pictures
    durations = [min(7000 // len(frames), 200)] * len(rest) + [2000]  # milliseconds
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)
