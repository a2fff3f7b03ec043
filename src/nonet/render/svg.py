"""Shapes as SVG, for notebooks, the web app and the manual."""

from collections.abc import Iterable
from html import escape

from nonet.render.shapes import BOARD, Box, Disc, Frame, Ink, Line, Ring, Shape, Text

UNIT = 100  # a cell's side in the drawing; browsers set very small fonts badly
ANCHORS = {0: "start", 0.5: "middle", 1: "end"}


def svg(
    shapes: Iterable[Shape],
    frame: Frame = BOARD,
    *,
    pitch: int = 44,
    paper: bool = True,
    themed: bool = False,
    title: str = "",
) -> str:
    """`pitch` pixels to a cell. If `themed`, a page's `--ink-given` and so on set the colours."""
    backdrop = [Box(frame[:2], frame[2:], Ink.PAPER)] * paper
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{_lengths(*frame)}" '
        f'width="{frame.width * pitch:.0f}" height="{frame.height * pitch:.0f}" '
        'font-family="Helvetica,Arial,sans-serif" stroke-linecap="round" stroke-linejoin="round">'
        + f"<title>{escape(title)}</title>" * bool(title)
        + "".join(_element(shape, themed) for shape in [*backdrop, *shapes])
        + "</svg>"
    )


def _lengths(*cells: float) -> str:
    return " ".join(f"{round(length * UNIT, 1):g}" for length in cells)


def _measures(**cells: float) -> str:
    return " ".join(f'{name.replace("_", "-")}="{_lengths(n)}"' for name, n in cells.items())


def _element(shape: Shape, themed: bool) -> str:
    colour = "#" + bytes(shape.ink.colour()).hex()
    colour = f"var(--ink-{shape.ink},{colour})" if themed else colour
    faint = f' opacity="{shape.opacity:.2f}"' * (shape.opacity < 1)
    fill, stroke = f'fill="{colour}"{faint}', f'fill="none" stroke="{colour}"{faint}'
    match shape:
        case Box((x, y), (width, height)):
            return f"<rect {_measures(x=x, y=y, width=width, height=height)} {fill}/>"
        case Disc((x, y), radius):
            return f"<circle {_measures(cx=x, cy=y, r=radius)} {fill}/>"
        case Ring((x, y), radius, width=width):
            return f"<circle {_measures(cx=x, cy=y, r=radius, stroke_width=width)} {stroke}/>"
        case Line(width=width):
            runs = (" ".join(_lengths(*point) for point in run) for run in shape.strokes())
            return f'<path d="M{"M".join(runs)}" {_measures(stroke_width=width)} {stroke}/>'
        case Text(text, (x, y), size):
            place = _measures(x=x, y=y + 0.35 * size, font_size=size)
            style = f'text-anchor="{ANCHORS[shape.align]}"' + ' font-weight="600"' * shape.bold
            return f"<text {place} {style} {fill}>{escape(text)}</text>"
