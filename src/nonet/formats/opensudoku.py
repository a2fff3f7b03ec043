"""OpenSudoku's XML."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from nonet.formats.cells import (
    digits_of,
    grid_of,
    pieces,
    position_of,
    require_81,
    split_entries,
    zeros,
)
from nonet.formats.items import Fault, FormatError, Found, Likeness, attempt
from nonet.puzzle import Position

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
HEAD = f"{_DECLARATION}<opensudoku>\n<name>nonet</name>\n"
FOOT = "</opensudoku>\n"
HEAD_2 = f'{_DECLARATION}<opensudoku version="2">\n<folder name="nonet" created="0">\n'
FOOT_2 = f"</folder>\n{FOOT}"


def read(document: str, first_line: int) -> Iterator[Found | Fault]:
    games: list[tuple[str, int]] = []
    parser = expat.ParserCreate()

    def start_element(name: str, attributes: dict[str, str]) -> None:
        if name == "game":
            games.append((attributes.get("data", ""), parser.CurrentLineNumber))

    def refuse_declarations(*declaration: object) -> None:
        if declaration[-1]:  # an internal subset, where entities that expand are declared
            raise FormatError("it declares entities or defaults of its own, which are not read")

    parser.StartElementHandler = start_element
    parser.StartDoctypeDeclHandler = refuse_declarations
    problem = None if "<opensudoku" in document else "it is not an OpenSudoku file"
    try:
        if not problem:
            parser.Parse(document.lstrip().encode(errors="replace").decode(), True)
    except expat.ExpatError as error:
        problem = expat.ErrorString(error.code)
    except FormatError as error:
        problem = str(error)
    for data, line in games:
        yield attempt(_read_game, data.strip(), line=first_line + line - 1)
    if problem or not games:
        line = first_line + (parser.ErrorLineNumber - 1 if games else 0)
        yield Fault(f"cannot read this XML: {problem or 'it has no game'}", line, Likeness.FRAGMENT)


def _read_game(data: str) -> Position:
    header = re.match(r"version: *(\d+)\s*", data)
    if not header:
        return Position(grid_of(data))
    if header[1] not in ("1", "2", "3"):
        raise FormatError("this version of OpenSudoku's data is not supported")
    cells = pieces(data[header.end() :].removesuffix("|").split("|"), 3)
    require_81(len(cells))
    notes = r"-|[1-9](,[1-9])*,?" if header[1] == "1" else r"-|[0-9]{1,3}"
    if not all(re.fullmatch(rf"[0-9]\|({notes})\|[01]", "|".join(cell)) for cell in cells):
        raise FormatError("each cell of this game should be value|notes|editable|")
    values = [("+" if editable == "1" else "") + value for value, _, editable in cells]
    marks = {
        cell: tuple(map(int, note.replace(",", ""))) if header[1] == "1" else digits_of(int(note))
        for cell, (_, note, _) in enumerate(cells)
        if note != "-"
    }
    return position_of(*split_entries(values, "+"), marks)


def write_game(position: Position) -> str:
    return f'<game data="{zeros(position.givens)}"/>'


def write_game_2(position: Position) -> str:
    data = "version: 1&#10;"
    for cell, value in enumerate(zeros(position.grid)):
        notes = "".join(f"{digit}," for digit in position.marks.get(cell, ())) or "-"
        data += f"{value}|{notes}|{int(position.givens[cell] == '.')}|"
    state = int(position == Position(position.givens))  # 0 is playing, 1 not started
    return f'<game created="0" state="{state}" time="0" last_played="0" data="{data}" note=""/>'
