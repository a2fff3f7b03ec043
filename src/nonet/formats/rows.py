"""One line of a grid, split into cells."""

import re
from enum import Enum, auto
from typing import NamedTuple

from nonet.formats.cells import LONG_WORD, SYMBOLS, foreign

ROW_WIDTHS = range(7, 13)  # near enough to nine to be meant as a row
_WIDEST_LINE = 1000  # room for 81 cells, however they are padded

_DATE = re.compile(r"\b20\d\d([-./])\d\d?\1\d\d?\b|\b\d\d?([-./])\d\d?\2(20\d\d)\b")
_COMMENT = re.compile(r"\s(#|//)")
_FRAME = re.compile(r"[\s|!+:/,;\[\]\"']")
_RULE = re.compile(r"[-=+*_.:'|,\s]*")
_GROUP = re.compile(
    r"[-*#@%^~+a-tA-Z]{0,2}(u[1-9]|(?=\d)1?2?3?4?5?6?7?8?9?|[.0])[-*#@%^~+a-zA-Z]{0,2}"
)
_PADDED_BOX = re.compile(r" ([1-9 ]) ([1-9 ]) ([1-9 ]) ")


class Style(Enum):
    PLAIN = auto()  # a character to a cell
    FIELDS = auto()  # a table's fields, which may be empty
    GROUPS = auto()  # words, each a digit or a cell's marks


class Row(NamedTuple):
    cells: list[str]
    style: Style
    framed: bool = False

    @property
    def is_one_row(self) -> bool:
        """Neither a few digits nor most of a puzzle. A spreadsheet may have wide margins."""
        widest = LONG_WORD - 1 if self.style is Style.FIELDS else ROW_WIDTHS[-1]
        return ROW_WIDTHS[0] <= len(self.cells) <= widest


def is_rule(line: str) -> bool:
    """Whether the line only draws a frame. Nine bare dashes may instead be an empty row."""
    drawn = _FRAME.sub("", line)
    if not _RULE.fullmatch(line) or not drawn.strip("."):
        return False
    return len(drawn) != 9 or "+" in line or drawn.strip(drawn[0]) != "" or "=" in drawn


def split_row(line: str) -> Row | None:
    """The line's cells, however many. None if it is text; one wrong character is a typing slip."""
    if len(line) > _WIDEST_LINE:
        return None
    if comment := _COMMENT.search(line, line.rfind("|") + 1):  # inside a frame, # is markup
        line = line[: comment.start()]
    if _DATE.search(line):
        return None
    return _groups(line) or _fields(line) or _padded_boxes(line) or _plain(line)


def _groups(line: str) -> Row | None:
    words = re.sub("[|:]", " ", line).split()
    if len(words) not in ROW_WIDTHS or max(map(len, words)) == 1:
        return None
    groups = [match[1] for match in map(_GROUP.fullmatch, words) if match and match[1]]
    framed = bool(re.search("[|:]", line))
    return Row(groups, Style.GROUPS, framed) if len(groups) == len(words) else None


def _fields(line: str) -> Row | None:
    separator = max(",;\t|", key=line.count)
    if separator == "|":
        line = line.strip().removeprefix("|").removesuffix("|")
    elif brackets := re.fullmatch(r"\s*[\[({](.*)[\])}],?\s*", line):
        line = brackets[1]
    if not (8 if separator == "|" else 6) <= line.count(separator) <= 2 * 81:
        return None
    fields = [field.strip(" \t\"'") for field in line.split(separator)]
    cells = [re.sub(r"^(\d)[.,]0$|^(?:None|null|nan|NaN)$", r"\1", field) for field in fields]
    odd = [cell for cell in cells if cell not in {*SYMBOLS, ""}]
    if odd and (len(odd) > 1 or not any(cell in set(SYMBOLS) for cell in cells)):
        return None
    return Row(cells, Style.FIELDS)


def _padded_boxes(line: str) -> Row | None:
    """`| 5 3   |   7   |       |`, where only its place tells a blank."""
    boxes = [_PADDED_BOX.fullmatch(box) for box in line.strip().split("|")[1:-1]]
    cells = [cell.strip() for box in boxes if box for cell in box.groups()]
    return Row(cells, Style.PLAIN) if len(boxes) == 3 and len(cells) == 9 else None


def _plain(line: str) -> Row | None:
    words = _FRAME.sub(" ", line).split()
    cells = "".join(words)
    if len(foreign(cells)) > 1:
        return None
    # Only its shape tells a list of numbers, like `1.5,20,0.25`, from cells.
    if len(cells) <= ROW_WIDTHS[-1]:
        is_cells = not re.search(r"[\d.][,;]\s*[\d.]", line)
    else:
        is_cells = any(sum(len(word) != size for word in words) <= 1 for size in (1, 3, 9, 27))
    return Row(list(cells), Style.PLAIN) if is_cells else None
