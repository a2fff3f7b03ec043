"""A result as a board in the terminal."""

from rich.text import Text

from nonet.puzzle import EMPTY, Cell, cell_name
from nonet.result import Result

GIVEN, ENTRY, SOLVED = "bold", "green", "bright_blue"
DOUBT, MISTAKE, LINES = "bold yellow", "bold red", "bright_black"
TO_ASCII = str.maketrans("─│┌┬┐├┼┤└┴┘", "-|+++++++++")


def board(result: Result, colour: bool, ascii_only: bool = False) -> Text:
    """The solution, or else the position. Without colour, brackets tell the givens."""

    def rule(left: str, middle: str, right: str) -> Text:
        return Text(left + middle.join(["─" * 10] * 3) + right, LINES)

    def row(start: Cell) -> Text:
        text = Text()
        for cell in range(start, start + 9):
            text.append("" if cell % 3 else "│" if cell == start else " │", LINES)
            text.append(_cell(result, cell, colour))
        return text.append(" │", LINES)

    lines = [rule("┌", "┬", "┐")]
    for band, below in ((0, "├┼┤"), (27, "├┼┤"), (54, "└┴┘")):
        lines += [row(band), row(band + 9), row(band + 18), rule(*below)]
    text = Text("\n").join([*lines, _legend(result, colour)])
    if ascii_only:
        text.plain = text.plain.translate(TO_ASCII)
    return text


def _cell(result: Result, cell: Cell, colour: bool) -> Text:
    given, entry = (result.givens or EMPTY)[cell], (result.entries or EMPTY)[cell]
    digit = result.solution[cell] if result.solution else max(given, entry)
    style = GIVEN if given != "." else ENTRY if entry != "." else SOLVED if digit != "." else LINES
    before, after = "[]" if given != "." and not colour else "  "
    if cell_name(cell) in result.mistakes:
        after, style = "!", MISTAKE
    elif cell_name(cell) in result.uncertain:
        after, style = "?", DOUBT
    hinted = any(cell_name(cell) in step.cells for step in getattr(result, "steps", ())[:1])
    return Text(before + digit + after, style + " reverse" * hinted)


def _legend(result: Result, colour: bool) -> Text:
    keys = [
        (True, "given" if colour else "[given]", GIVEN),
        (colour and (result.entries or EMPTY) != EMPTY, "yours", ENTRY),
        (colour and result.solution, "solved", SOLVED),
        (result.uncertain, "? uncertain", DOUBT),
        (result.mistakes, "! corrected" if result.solution else "! wrong", MISTAKE),
    ]
    return Text("  ").join(Text(key, style) for shown, key, style in keys if shown)
