"""A result as a board in the terminal."""

from collections.abc import Iterator

from rich.segment import Segment
from rich.style import Style

from nonet.puzzle import CELLS, EMPTY, parse_cell
from nonet.result import Result

GIVEN, ENTRY, SOLVED = map(Style.parse, ("bold", "green", "bright_blue"))
DOUBT, MISTAKE, LINES = map(Style.parse, ("bold yellow", "bold red", "bright_black"))
HINTED = Style(reverse=True)
TO_ASCII = str.maketrans("─│┌┬┐├┼┤└┴┘", "-|+++++++++")

# The lines before each box's row of three cells, and after the last.
_RULE = "{0}──────────{1}──────────{1}──────────{2}\n"
_BAND = ["│", " │", " │", *[" │\n│", " │", " │"] * 2]
_FRAME = [
    _RULE.format(*"┌┬┐") + _BAND[0],
    *_BAND[1:],
    *[" │\n" + _RULE.format(*"├┼┤") + _BAND[0], *_BAND[1:]] * 2,
    " │\n" + _RULE.format(*"└┴┘"),
]
_FRAMES = {
    ascii_only: [
        Segment(part.translate(TO_ASCII) if ascii_only else part, LINES) for part in _FRAME
    ]
    for ascii_only in (False, True)
}


def board(result: Result, colour: bool, ascii_only: bool = False) -> Iterator[Segment]:
    """The solution, or else the position. Without colour, brackets tell the givens."""
    cells = list(_cells(result, colour))
    for start, lines in zip(range(0, 82, 3), _FRAMES[ascii_only], strict=True):
        yield from (lines, *cells[start : start + 3])
    yield from _legend(result, colour)


def _cells(result: Result, colour: bool) -> Iterator[Segment]:
    flags = {parse_cell(name): ("?", DOUBT) for name in result.uncertain}
    flags |= {parse_cell(name): ("!", MISTAKE) for name in result.mistakes}
    hinted = {parse_cell(name) for step in getattr(result, "steps", ())[:1] for name in step.cells}
    position = result.position
    digits = result.solution or position.grid
    for cell, given, entry, digit in zip(
        CELLS, position.givens, position.entries, digits, strict=True
    ):
        style = (
            GIVEN if given != "." else ENTRY if entry != "." else SOLVED if digit != "." else LINES
        )
        before, after = "[]" if given != "." and not colour else "  "
        if cell in flags:
            after, style = flags[cell]
        yield Segment(before + digit + after, style + HINTED if cell in hinted else style)


def _legend(result: Result, colour: bool) -> Iterator[Segment]:
    keys = [
        (True, "given" if colour else "[given]", GIVEN),
        (colour and (result.entries or EMPTY) != EMPTY, "  yours", ENTRY),
        (colour and result.solution, "  solved", SOLVED),
        (result.uncertain, "  ? uncertain", DOUBT),
        (result.mistakes, "  ! corrected" if result.solution else "  ! wrong", MISTAKE),
    ]
    yield from (Segment(key, style) for shown, key, style in keys if shown)
    yield Segment("\n")
