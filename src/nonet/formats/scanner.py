"""Tell what each line is, and hand it to the reader of that form."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain

from nonet.formats import nested, oneline, opensudoku
from nonet.formats.cells import grid_of, miscount, position_of
from nonet.formats.grids import Grids
from nonet.formats.items import (
    MAX_DOCUMENT,
    MAX_DOCUMENT_LINES,
    MAX_LINE,
    Block,
    Fault,
    FormatError,
    Found,
    Likeness,
    attempt,
)
from nonet.formats.links import find_link
from nonet.formats.rows import ROW_WIDTHS, Row, Style, is_rule, split_row
from nonet.formats.sheets import without_last_separators
from nonet.formats.source import Lines, tidy
from nonet.puzzle import Position

BULK_TEXT = 1 << 14  # in a shorter text, loading the compiled reader costs more than it saves

_COMMENT = re.compile(r"#(?!N/A|[A-Z][A-Z/0]+[!?])|//|```")  # but not a spreadsheet's #VALUE!
_PLAIN_LINE = re.compile(r"[\d.]{81}")
_XML = re.compile(r"\s*+<(\?xml|!DOCTYPE|opensudoku)", re.IGNORECASE)
_BRACKETS = re.compile(
    r"""[^\[{]{0,80}?(?=\{\s*["'])  # an object, even after a prefix
    | \s*+(?:ipuz\()?(?=\{\s*$)
    | \s*+(?:[\w .\[\]]{1,40}[=:]\s*)?(?:[\w.]{1,40}\()?  # a name for a list, or a call around it
      (?=\[\s*+(?:$|\#|[\[{("']|[\d.]\.?0?[,\s]|None|null) | \(\s*\()""",
    re.VERBOSE,
)
_SECTION = re.compile(r"\[([A-Za-z][A-Za-z ]*)\]")
_OTHER_SECTIONS = ("state", "solution", "pencilmarks", "colours", "colors")
_TOO_LONG = f"a line of over {MAX_LINE:,} characters, the limit"
_TOO_LARGE = (
    f"a document of over {MAX_DOCUMENT:,} characters or {MAX_DOCUMENT_LINES:,} lines, the limit: "
    "split it, or write one puzzle a line"
)

type Scanned = Found | Block | Fault


class Scanner:
    """Yields puzzles, and a Fault for every line that is no part of one."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._grids = Grids()
        self._has_solutions = False  # a header has named a column of solutions
        self._has_sections = False
        self._title = ""
        self._list_end = -1  # the last line of the current list of one-line puzzles

    def __iter__(self) -> Iterator[Scanned]:
        try:
            for line in self._lines:
                yield from self._scan(line.lstrip("\ufeff"))
        except FormatError as error:  # past a limit, there is no telling where the next puzzle is
            yield from self._finish_grids()
            yield Fault(f"{error}. Reading stops here", self._lines.number)
        yield from self._finish_grids()

    def _scan(self, raw: str) -> Iterator[Scanned]:
        line = tidy(raw) if len(raw) <= MAX_LINE else raw
        number, bare = self._lines.number, line.strip()
        is_empty_row = line.count("\t") >= 8
        if not (bare or is_empty_row) or _COMMENT.match(bare):
            yield from self._grids.pause()
            yield Fault("", number, Likeness.TEXT)
        elif (items := self._document(raw) or self._one_line(line)) is not None:
            yield from self._finish_grids()
            yield from items
            self._list_end = self._lines.number
        elif section := _SECTION.fullmatch(bare):
            yield from self._section(section[1].lower())
        elif is_rule(line):
            self._grids.boxed |= bare.startswith("*-")
            yield Fault("", number, Likeness.TEXT)
        elif (row := split_row(line)) and row.is_one_row:
            self._grids.add(number, row)
        else:
            yield from self._finish_grids()
            yield self._leftover(line, row)

    def _finish_grids(self) -> Iterator[Scanned]:
        for item in self._grids.finish():
            if isinstance(item, Fault) and item.line == self._list_end + 1:
                self._list_end += 1  # no title, but a line of the list that was cut short
                item = replace(item, likeness=max(item.likeness, Likeness.FRAGMENT))
            yield item

    def _document(self, line: str) -> Iterator[Scanned] | None:
        """The puzzles of the XML or the value in brackets that starts on this line."""
        if _XML.match(line):
            return self._gather(line, opensudoku.read, lambda line: "</opensudoku>" in line)
        opening = _BRACKETS.match(line)
        if not opening or _is_listed_row(line):
            return None
        depth = 0

        def is_last(line: str) -> bool:
            nonlocal depth
            depth += nested.depth_change(line)
            return depth <= 0

        return self._gather(line[opening.end() :], nested.read, is_last)

    def _gather(
        self,
        first: str,
        read: Callable[[str, int], Iterator[Found | Fault]],
        is_last: Callable[[str], bool],
    ) -> Iterator[Scanned]:
        """Read the lines from `first` to the one that `is_last` as one document."""
        start, lines, size = self._lines.number, list[str](), 0
        for line in chain([first], self._lines):
            size += len(line) + 1
            if size > MAX_DOCUMENT or len(lines) == MAX_DOCUMENT_LINES:
                raise FormatError(_TOO_LARGE)
            if lines and _is_fresh_start(line, first):
                self._lines.put_back()
                break
            lines.append(line)
            if is_last(line):
                break
        yield from read("\n".join(lines), start)

    def _one_line(self, line: str) -> list[Scanned] | None:
        number = self._lines.number
        if len(line) > MAX_LINE:
            return [Fault(_TOO_LONG, number, Likeness.FRAGMENT)]
        words = oneline.grid_words(line)
        if link := find_link(line[: words[0].end()] if words else line):
            return [attempt(*link, line=number)]
        if oneline.is_hodoku(line):
            return [attempt(oneline.read_hodoku, line, line=number)]
        if (cells := oneline.spaced_cells(line)) and not _is_pencilmark_row(line):
            return [self._block() or Found(Position(grid_of(cells)), number)]
        if words:
            read = oneline.read_words
            return [self._block() or attempt(read, words, self._has_solutions, line=number)]
        return None

    def _leftover(self, line: str, row: Row | None) -> Scanned:
        number = self._lines.number
        if oneline.is_miscounted_spaced(line):
            self._list_end = number
            return Fault(f"{miscount(len(line))} (counting spaces)", number, Likeness.of(len(line)))
        if row and len(row.cells) > ROW_WIDTHS[-1]:
            self._list_end = number
            return _spread_line(row.cells, number)
        return self._text(line.strip())

    def _block(self) -> Block | None:
        """This line and those after it, for as long as they are plain."""
        if len(self._lines.text) < BULK_TEXT:
            return None
        from nonet.formats.bulk import read_block

        return read_block(self._lines)

    def _text(self, text: str) -> Fault:
        """A title, unless it interrupts a list of puzzles and is unlike the last title."""
        number, shape = self._lines.number, re.sub(r"\d+", "0", text)
        is_header = oneline.names_a_solution_column(text)
        self._has_solutions |= is_header
        message = f"{text[:40]!r} is not a puzzle"
        is_title = is_header or shape == self._title or text.endswith(":") or not text.strip(",; ")
        if number == self._list_end + 1 and not is_title:
            self._list_end = number
            return Fault(message, number, Likeness.FRAGMENT)
        self._title = shape
        if re.match(r"https?://", text):
            return Fault("this link holds no puzzle, and is never opened", number, Likeness.TITLE)
        if re.fullmatch(r"[\d.]+", text):
            return Fault(miscount(len(text)), number, Likeness.TITLE)
        return Fault(message, number, Likeness.TEXT)

    def _section(self, name: str) -> Iterator[Scanned]:
        """In an .sdk file, [State] is the puzzle with entries; other sections are no puzzles."""
        items = list(self._grids.finish())
        self._has_sections |= name == "puzzle"
        is_skipped = name != "puzzle" and (self._has_sections or name in _OTHER_SECTIONS)
        body: list[str] = []
        for line in map(tidy, self._lines if is_skipped else ()):
            if _SECTION.fullmatch(line.strip()):
                self._lines.put_back()
                break
            if name == "state" and len(body) <= 9 and line.strip()[:1] not in "#":
                body.append(line.strip())
        if body and items and isinstance(puzzle := items[-1], Found):
            items[-1] = attempt(_with_state, puzzle.position, "".join(body), line=puzzle.line)
        yield from items


def _is_fresh_start(line: str, first: str) -> bool:
    """Whether `line` is the next puzzle or record, after a document that was cut short."""
    return bool(_PLAIN_LINE.match(line)) or (first.startswith('{"') and line.startswith('{"'))


def _is_listed_row(line: str) -> bool:
    """`[5, 3, 0, 0, 7, 0, 0, 0, 0]`, as when rows are printed one by one."""
    row = split_row(line) if len(line) < 100 and line.count("[") == line.count("]") == 1 else None
    return row is not None and row.is_one_row


def _is_pencilmark_row(line: str) -> bool:
    row = split_row(line)
    return row is not None and row.style is Style.GROUPS and len(row.cells) == 9


def _spread_line(cells: list[str], number: int) -> Found | Fault:
    """A puzzle on one line, with separators between its cells or rows."""
    [cells] = without_last_separators([cells])
    item = attempt(lambda: Position(grid_of(cells)), line=number)
    return Fault(item.message, number, Likeness.of(len(cells))) if isinstance(item, Fault) else item


def _with_state(puzzle: Position, state: str) -> Position:
    return position_of(puzzle.givens, grid_of(state))
