"""Shapes as the pages of a PDF, in Helvetica, which every reader of PDF supplies."""

import zlib
from collections.abc import Iterable

from nonet.render.shapes import Box, Disc, Frame, Line, Point, Ring, Shape, Text

DIGIT_WIDTH = 0.556  # of the font's size, plain or bold; letters are about as wide on average


def pdf(pages: Iterable[Iterable[Shape]], frame: Frame, pitch: float) -> bytes:
    """Each page shows `frame`, with `pitch` points to a cell."""
    width, height = frame.width * pitch, frame.height * pitch
    view = _numbers(pitch, 0, 0, -pitch, -frame.left * pitch, height + frame.top * pitch)
    font = "<</Type/Font/Subtype/Type1/Encoding/WinAnsiEncoding/BaseFont/Helvetica{}>>"
    fonts = f"/Font<</Plain{font.format('')}/Bold{font.format('-Bold')}>>"
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b""]  # numbered from 1; then two for each page
    for shapes in map(list, pages):
        drawing = "\n".join([f"{view} cm 1 J 1 j", *map(_painted, shapes)])
        stream = zlib.compress(drawing.encode())
        opacities = sorted({_numbers(shape.opacity) for shape in shapes})
        states = "".join(f"/O{opacity}<</CA {opacity}/ca {opacity}>>" for opacity in opacities)
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {_numbers(width, height)}]/Contents "
            f"{len(objects) + 2} 0 R/Resources<<{fonts}/ExtGState<<{states}>>>>>>".encode(),
            b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(stream), stream),
        ]
    kids = [f"{number} 0 R" for number in range(3, len(objects), 2)]
    objects[1] = f"<</Type/Pages/Kids[{' '.join(kids)}]/Count {len(kids)}>>".encode()
    return _document(objects)


def _document(objects: list[bytes]) -> bytes:
    body, size = bytearray(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"), len(objects) + 1
    index = bytearray(b"xref\n0 %d\n0000000000 65535 f \n" % size)
    for number, content in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (size, len(body))
    return bytes(body + index + trailer)


def _numbers(*numbers: float) -> str:
    return " ".join(f"{round(number, 3):g}" for number in numbers)


def _painted(shape: Shape) -> str:
    colour = _numbers(*(channel / 255 for channel in shape.ink.colour()))
    return f"/O{_numbers(shape.opacity)} gs {colour} rg {colour} RG {_outline(shape)}"


def _outline(shape: Shape) -> str:
    match shape:
        case Box(corner, size):
            return f"{_numbers(*corner, *size)} re f"
        case Disc(centre, radius):
            return f"{_circle(centre, radius)} f"
        case Ring(centre, radius, width=width):
            return f"{_numbers(width)} w {_circle(centre, radius)} s"
        case Line(width=width):
            runs = (
                f"{_numbers(*start)} m " + " ".join(f"{_numbers(*point)} l" for point in rest)
                for start, *rest in shape.strokes()
            )
            return f"{_numbers(width)} w {' '.join(runs)} S"
        case Text(text, (x, y), size):
            left = x - shape.align * DIGIT_WIDTH * size * len(text)
            place = _numbers(size, 0, 0, -size, left, y + 0.35 * size)
            code = text.encode("cp1252", "replace").hex()
            return f"BT /{'Bold' if shape.bold else 'Plain'} 1 Tf {place} Tm <{code}> Tj ET"


def _circle(centre: Point, radius: float) -> str:
    """As four cubic curves."""

    def at(*offsets: complex) -> str:
        points = [complex(*centre) + radius * offset for offset in offsets]
        return _numbers(*(part for point in points for part in (point.real, point.imag)))

    pull = 0.5523
    arcs = (at(to * (1 + pull * 1j), to * (pull + 1j), to * 1j) for to in (1, 1j, -1, -1j))
    return f"{at(1)} m {' c '.join(arcs)} c"
