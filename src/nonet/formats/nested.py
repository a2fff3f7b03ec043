"""Values in brackets: lists from Python, NumPy or JSON, ipuz, and nonet's own records."""

import json
import re
from collections.abc import Iterator
from typing import Any

from nonet.formats.cells import grid_of, position_of
from nonet.formats.items import MAX_NESTING, Fault, FormatError, Found, Likeness, attempt
from nonet.puzzle import EMPTY, Grid, Position, parse_cell
from nonet.result import Status

_STRING = r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?"""
_SKIPPED = re.compile(rf"{_STRING}|(?:#|//).*")
_TOKEN = re.compile(rf"""{_STRING}|(?:#|//).*|[][()]|[^][(),;\s]+""")
_GRID_KEYS = ("puzzle", "puzzles", "quizzes", "grid", "board")
_TOO_DEEP = f"brackets are nested over {MAX_NESTING} deep, the limit"


def depth_change(line: str) -> int:
    bare = _SKIPPED.sub("", line)
    return sum(map(bare.count, "[{(")) - sum(map(bare.count, "]})"))


def read(document: str, line: int) -> Iterator[Found | Fault]:
    """The puzzles in a document that starts with its first bracket."""
    try:
        if re.match(r"[\[\s]*+\{", document):
            values, end = [], 0
            while start := re.compile(r"[\s,]*+(?=[\[{])").match(document, end):
                value, end = json.JSONDecoder().raw_decode(document, start.end())
                values.append(value)
        else:
            values = _parse_lists(document)
        puzzles = [puzzle for value in values for puzzle in _puzzles(value, 1)]
    except json.JSONDecodeError as error:
        yield Fault(f"invalid JSON: {error.msg}", line + error.lineno - 1, Likeness.FRAGMENT)
    except RecursionError:
        yield Fault(_TOO_DEEP, line, Likeness.FRAGMENT)
    except ValueError as error:  # ours, or a number of thousands of digits
        yield Fault(str(error), line, Likeness.FRAGMENT)
    else:
        yield from (attempt(_position, puzzle, line=line) for puzzle in puzzles)


def _parse_lists(document: str) -> list[Any]:
    """Lists of strings, in any language's spelling: commas are optional, as NumPy prints none."""
    stack: list[list[Any]] = [[]]
    for match in _TOKEN.finditer(document):
        token = match[0]
        if token in "[(":
            stack[-1].append(inner := list[Any]())
            stack.append(inner)
            if len(stack) > MAX_NESTING + 1:
                raise FormatError(_TOO_DEEP)
        elif token in "])":
            if len(stack) == 1:  # the end of a call around the list
                break
            stack.pop()
        elif len(stack) > 1 and not token.startswith(("#", "//")):
            stack[-1].append("" if token in ("None", "null", "nan") else token.strip("\"'"))
    if len(stack) > 1:
        raise FormatError("a bracket is never closed")
    return stack[0]


def _puzzles(value: Any, depth: int) -> Iterator[Any]:
    """The parts of `value` that should each be one puzzle."""
    if depth > MAX_NESTING:
        raise FormatError(_TOO_DEEP)
    if isinstance(value, dict) and not value.keys() & {"status", "givens", "kind"}:
        inner = next((value[key] for key in _GRID_KEYS if key in value), None)
        yield from [value] if inner is None else _puzzles(inner, depth + 1)
    elif isinstance(value, list) and any(map(_is_whole, value)):
        for part in value:
            yield from _puzzles(part, depth + 1)
    else:
        yield value


def _is_whole(value: Any) -> bool:
    """Whether `value` is more than a row or a cell."""
    if isinstance(value, list) and any(isinstance(part, list | dict) for part in value):
        return True
    return isinstance(value, dict) or (isinstance(value, list | str) and len(value) > 40)


def _position(value: Any) -> Position:
    if not isinstance(value, dict):
        return Position(_grid(value))
    if "kind" in value:
        return _read_ipuz(value)
    if value.keys() & {"status", "givens"}:
        return _read_record(value)
    raise FormatError("this JSON is not ipuz or a nonet record, and has no 'puzzle'")


def _cells(value: Any) -> list[Any]:
    """The cells of nine rows, or of one flat list or string."""
    if not isinstance(value, list | str):
        raise FormatError("a grid is a string of 81 cells, or nine lists of nine")
    if not any(isinstance(row, list) or (isinstance(row, str) and len(row) > 3) for row in value):
        return list(value)
    rows = [row if isinstance(row, list | str) else [row] for row in value]
    cells = [cell for row in rows for cell in row]
    for number, row in enumerate(rows, 1):
        if len(row) != 9:
            raise FormatError(f"row {number} has {len(row)} cells, not 9 ({len(cells)} in all)")
    return cells


def _symbol(cell: Any) -> str:
    text = "" if cell is None else str(cell)
    return text[0] if text[1:] in (".", ".0") else text


def _grid(value: Any) -> Grid:
    return grid_of(value if isinstance(value, str) else [*map(_symbol, _cells(value))])


def _marks(digits: Any) -> tuple[int, ...]:
    if not isinstance(digits, list) or not all(re.fullmatch("[1-9]", str(d)) for d in digits):
        raise FormatError("a cell's marks are a list of digits from 1 to 9")
    return tuple(map(int, digits))


def _read_record(record: dict[str, Any]) -> Position:
    status, why = record.get("status"), f": {record['message']}" if record.get("message") else ""
    if status == Status.UNSURE:
        raise FormatError(f"this record is unsure{why}. Check its cells, then give them as text")
    if status in (Status.ERROR, Status.NO_GRID) or record.get("givens") is None:
        raise FormatError(f"this record holds no grid{why}")
    try:
        marks = {parse_cell(name): held for name, held in (record.get("marks") or {}).items()}
    except AttributeError, ValueError:
        raise FormatError('the marks of a record look like {"r1c4": [2, 6]}') from None
    givens, entries = _grid(record["givens"]), _grid(record.get("entries") or EMPTY)
    return position_of(givens, entries, {cell: _marks(held) for cell, held in marks.items()})


def _read_ipuz(ipuz: dict[str, Any]) -> Position:
    if "ipuz.org/sudoku" not in str(ipuz["kind"]):
        raise FormatError("this ipuz file holds another kind of puzzle than Sudoku")
    if ipuz.get("cages") or ipuz.get("boxes") is False:
        raise FormatError("this ipuz Sudoku has cages or no boxes, which is not supported")

    def cells(field: str) -> list[Any]:
        styled = _cells(ipuz.get(field) or (EMPTY if field == "saved" else None))
        plain = [c.get("value", c.get("given")) if isinstance(c, dict) else c for c in styled]
        return [None if cell == ipuz.get("empty") else cell for cell in plain]

    saved = cells("saved")
    marks = {cell: _marks(held) for cell, held in enumerate(saved) if isinstance(held, list)}
    values = [None if cell in marks else held for cell, held in enumerate(saved)]
    return position_of(_grid(cells("puzzle")), _grid(values), marks)


def write_ipuz(position: Position) -> str:
    ipuz = {
        "version": "http://ipuz.org/v2",
        "kind": ["http://ipuz.org/sudoku#1"],
        "puzzle": position.givens.rows,
    }
    return json.dumps(ipuz if position.entries == EMPTY else ipuz | {"saved": position.grid.rows})
