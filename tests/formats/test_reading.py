import base64
import io
import json
import random
import subprocess
import sys
import zlib
from itertools import islice

import pytest

from nonet.formats import Block, Found, Unreadable, read_stream, source
from nonet.puzzle import Grid, Position

P = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
SOLUTION = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"
Z = P.replace(".", "0")
ROWS = [P[i : i + 9] for i in range(0, 81, 9)]
NUMBERS = Grid(P).rows
PUZZLE = Position(Grid(P))
ENTERED = Position(Grid(P), Grid("..4" + "." * 78))
PROGRESS = Position(ENTERED.givens, ENTERED.entries, {3: (2, 6)})
HOLLOW = "." * 9 + P[9:72] + "." * 9  # its first and last rows are empty


def grid(template="{}" * 9, rule=None, blank=".", cells=P):
    rows = [
        template.format(*(cell.replace(".", blank) for cell in cells[i : i + 9]))
        for i in range(0, 81, 9)
    ]
    if rule is not None:
        rows = [*rows[:3], rule, *rows[3:6], rule, *rows[6:]]
    return "\n".join(rows) + "\n"


def sheet(separator, blank="", cells=P, end=""):
    return grid(separator.join(["{}"] * 9) + end, blank=blank, cells=cells)


def boxed(cells):
    rows = grid("|{}{}{}|{}{}{}|{}{}{}|", "|---+---+---|", cells=cells)
    return f"*-----------*\n{rows}*-----------*\n"


def coach_code(data):
    return "SCv7_32_" + base64.b32hexencode(zlib.compress(data)).decode().rstrip("=").lower()


def game(version, notes):
    cells = [f"{z}|{'-' if version == 1 else 0}|{int(z == '0')}|" for z in Z]
    cells[2:4] = [f"4|{'-' if version == 1 else 0}|1|", f"0|{notes}|1|"]
    data = f"version: {version}\n{''.join(cells)}"
    return f'<opensudoku version="2"><folder name="a"><game data="{data}"/></folder></opensudoku>'


CANDIDATES = """\
.-------------------.----------------.-------------------.
| 5    3     4      | 26*   7   268  | 189    129   28   |
| 6    27    27     | 1     9   5    | 3478   #234  2478 |
| 12   9     8      | 23    34  24   | 13457  6     247  |
:-------------------+----------------+-------------------:
| 8    125   1259   | 579   6   147  | 4579   2459  3    |
| 4    25    2569   | 8     5   3    | 579    259   1    |
| 7    15    1359   | 59    2   14   | 4589   459   6    |
:-------------------+----------------+-------------------:
| 139  6     13579  | 357   35  7    | 2      8     4    |
| 23   278   237    | 4     1   9    | 36     3     5    |
| 123  1245  1235   | 2356  8   26   | 1346   7     9    |
'-------------------'----------------'-------------------'
"""
IPUZ = {"version": "http://ipuz.org/v2", "kind": ["http://ipuz.org/sudoku#1"], "puzzle": NUMBERS}
RECORD = {"status": "solved", "givens": P, "entries": ENTERED.entries, "marks": {"r1c4": [2, 6]}}

GIVENS_ONLY = {
    **{f"blank {blank!r}": P.replace(".", blank) for blank in "0.Xx*_- "},
    "comment": f"{P}#from page 12",
    "rating": f"{P} 1.2",
    "spaced with a comment": P.replace(".", " ") + " # easy",
    "count and solution": f"{P}:1:{SOLUTION}",
    "in prose": f'Puzzle 12 is "{P}", good luck',
    "bank": f"0000183b305c {Z}  1.2",
    "kaggle": f"quizzes,solutions\n{Z},{SOLUTION}\n",
    "solution first": f'"id";"solution";"puzzle"\n"7";"{SOLUTION}";"{P}"\n',
    "qqwing csv": f"Puzzle,Solution,Givens,\n{P},{SOLUTION},30,\n",
    "rows on a line": " ".join(ROWS),
    "cells on a line": ",".join(Z) + ",",
    "word processor": P.replace("...", "\u2026"),
    "sdk": "#AJo 2\n#B2024-01-05\n#L123456789\n[Puzzle]\n" + grid(),
    "sdk with a solution": f"[Puzzle]\n{grid()}[Solution]\n{grid(cells=SOLUTION)}",
    "ss": grid("{}{}{}|{}{}{}|{}{}{}", "-" * 11),
    "ss with short rules": grid("{}{}{}|{}{}{}|{}{}{}", "---|---|---"),
    "ss boxed": boxed(P) + "\nSimple Sudoku 4.2n\n",
    "qqwing": grid(" {} {} {} | {} {} {} | {} {} {}", "-------|-------|-------"),
    "padded": grid("| {} {} {} | {} {} {} | {} {} {} |", "+-------+-------+-------+", " "),
    "drawn": grid("│{} {} {}│{} {} {}│{} {} {}│", "├─────┼─────┼─────┤", "·"),
    "bands": grid("{}{}{} {}{}{} {}{}{}", ""),
    "double spaced": grid().replace("\n", "\n\n"),
    "euler": "Grid 01\n" + grid(blank="0"),
    **{f"title {title}": f"{title}\n{grid()}" for title in ("2024-01-05", "12.3.2024", "20240105")},
    "row comments": grid("{}" * 9 + "  # row 1"),
    "fenced": f"```\n{grid()}```\n",
    **{f"sheet {separator!r}": sheet(separator) for separator in ",;\t"},
    "sheet with margins": "Monday 12,,,,,,,,,\n,,,,,,,,,\n" + sheet(",", end=",") + ",,,,,,,,,\n",
    "sheet of floats": sheet(";", "0").replace(";", ".0;"),
    "markdown": grid("| {} " * 9 + "|", blank=" "),
    "list": str(NUMBERS),
    "indented json": json.dumps(NUMBERS, indent=2),
    "python": "board = [\n" + "".join(f"    {list(row)},  # [row\n" for row in ROWS) + "]\n",
    "numpy": str(NUMBERS).replace("],", "]\n").replace(",", ""),
    "array": f"array({NUMBERS}, dtype=uint8)",
    "printed rows": "\n".join(map(str, NUMBERS)),
    "nulls": str(NUMBERS).replace("0", "null"),
    "list of rows": json.dumps(ROWS),
    "json object": json.dumps({"name": "a", "puzzle": Z}),
    "ipuz": json.dumps(IPUZ, indent=1),
    "wrapped ipuz": f"ipuz({json.dumps(IPUZ | {'puzzle': [list(map(str, r)) for r in NUMBERS]})})",
    "opensudoku": f'<opensudoku><name>No 12</name><game data="{Z}"/></opensudoku>',
    "sudokuwiki": f"https://www.sudokuwiki.org/sudoku.htm?bd={Z}",
    "sudoku.coach": f"https://sudoku.coach/en/play/{Z}",
    "sudoku exchange": f"https://sudokuexchange.com/play/?s={Z}&d=2",
    "short code": "https://sudokuexchange.com/play/?s=5NlQ19j9mGca3OIN1bWGk2m41TjS79",
    "sudokupad": "Try https://sudokupad.app/scf5NlQ19j9mGca3OIN1bWGk2m41TjS79.",
}


@pytest.mark.parametrize("name", GIVENS_ONLY)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")]
)
def test_forms_of_givens(read, name, encoding, newline):
    [found] = read(GIVENS_ONLY[name].replace("\n", newline).encode(encoding))
    assert found.position == PUZZLE


@pytest.mark.parametrize(
    "encoding", ["cp1251", "shift_jis", "gbk", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_titles_in_other_encodings(read, encoding):
    assert read(f"Судоку 12\n{grid()}".encode(encoding)) == [Found(PUZZLE, 2)]


S9B = "S9B05030d1g" + "".join("ep" if cell == "." else f"0{cell}" for cell in P[4:])
COACH = {
    "gridSize": 9,
    "givenDigits": Z,
    "userDigits": "004" + "0" * 78,
    "userCellCandidates": "0-0-0-68" + "-0" * 77,
}
WITH_WORK = {
    "sdx": (sheet(" ", "123456789").replace("123456789 123456789", "u4 26", 1), PROGRESS),
    "sdk state": (f"[Puzzle]\n{grid()}[State]\n{grid(cells=ENTERED.grid)}", ENTERED),
    "ss stack": (f"{boxed(P)}\n{boxed(ENTERED.grid)}", ENTERED),
    "hodoku": (f":0000:x:53+4{P[3:]}:::", ENTERED),
    "opensudoku notes": (game(1, "2,6,"), PROGRESS),
    "opensudoku mask": (game(3, 34), PROGRESS),
    "ipuz": (json.dumps(IPUZ | {"saved": ENTERED.entries.rows}), ENTERED),
    "sudokuwiki": (f"https://www.sudokuwiki.org/sudoku.htm?bd={S9B}", PROGRESS),
    "sudoku.coach": (coach_code(json.dumps(COACH).encode()), PROGRESS),
    "record": (json.dumps(RECORD | {"solution": SOLUTION}), PROGRESS),
    "quotes": (json.dumps(RECORD | {"source": "Jo\u2019s [.jpg"}, ensure_ascii=False), PROGRESS),
    "list of records": (json.dumps([RECORD], indent=2), PROGRESS),
}


@pytest.mark.parametrize("name", WITH_WORK)
def test_forms_with_entries_and_marks(read, name):
    text, position = WITH_WORK[name]
    assert [found.position for found in read(text)] == [position]


def test_a_lone_candidate_is_not_placed(read):
    [found] = read(CANDIDATES)
    assert found.position.givens == "534" + P[3:]
    assert [found.position.marks[cell] for cell in (3, 16, 40)] == [(2, 6), (2, 3, 4), (5,)]


def test_a_stacked_paste_is_one_position(read):
    [found] = read(f"{boxed(P)}\n{boxed(ENTERED.grid)}\n{CANDIDATES}\nv4.2n\n")
    assert (found.position.givens, found.position.entries) == (P, ENTERED.entries)
    assert (found.position.marks[3], found.position.marks[40]) == ((2, 6), (5,))


def test_hodoku_deletes_candidates(read):
    [found] = read(f":0000:x:53+4{P[3:]}:216::")
    assert (found.position.marks[3], found.position.marks[5]) == ((2, 6), (6, 8))


@pytest.mark.parametrize("text", [sheet("\t", cells=HOLLOW), grid(blank="-", cells=HOLLOW)])
def test_empty_rows_are_rows(read, text):
    assert read(text) == [Found(Position(Grid(HOLLOW)), 1)]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (grid() * 2, [1, 10]),
        (f"Grid 01\n{grid()}Grid 02\n{grid()}", [2, 12]),
        (f"{grid(rule='')}\n{grid(rule='')}", [1, 13]),
        (f"{sheet(',')},,,,,,,,\n{sheet(',')}", [1, 11]),
        (f"No. 1\n{P}\nNo. 2\n{P}\n\nHard ones\n# none yet\n{P}\n{grid()}", [2, 4, 8, 9]),
    ],
)
def test_several_puzzles(read, text, lines):
    assert read(text) == [Found(PUZZLE, line) for line in lines]


ERRORS = {
    "80": (f"Title\n{P[1:]} 1.2", "line 2: 80 cells, but a puzzle has 81"),
    "82": (P + "5", "line 1: 82 cells"),
    "80 and a space": (P[1:] + " ", "80 cells"),
    "80 and its solution": (f"{Z[1:]},{SOLUTION}", "80 cells"),
    "80 and a comma": (",".join(Z[1:]) + ",", "80 cells"),
    "80 spaced": (P.replace(".", " ")[1:], "80 cells"),
    "only a solution": (f"puzzle,solution\n,{SOLUTION}", "line 2: a solution, but no puzzle"),
    "letter": (P.replace("7", "T", 1), "r1c5 holds 'T'"),
    "two on a line": (f"{P} {P}", "more than one puzzle"),
    "short row": (grid().replace("6..195...", "6..195.."), "line 2: row 2 has 8 cells, not 9 (80"),
    "cell moved": (grid().replace("\n6", "6\n", 1), "line 1: row 1 has 10 cells"),
    "slip or marks": (sheet(" ", ".").replace("5", "57", 1), "r1c1 holds 57, so there are 82"),
    "eight rows": (grid()[10:], "8 rows (72 cells)"),
    "ten rows": (grid() + ROWS[0], "10 rows (90 cells)"),
    "margin or row": (",,,,,,,,\n" + sheet(",", cells=HOLLOW), "may or may not belong"),
    "headings": ("1,2,3,4,5,6,7,8,9\n" + sheet(",", cells=P[:72] + "." * 9), "headings"),
    "short list": (str(NUMBERS).replace("5, 3, ", "5, "), "row 1 has 8 cells"),
    "ten in a list": (str(NUMBERS).replace("5, 3", "10, 3"), "r1c1 holds '10'"),
    "unsure": (json.dumps(RECORD | {"status": "unsure"}), "unsure"),
    "no grid": ('{"status": "no_grid", "givens": null, "message": "dark"}', "no grid: dark"),
    "entry on a given": (json.dumps(RECORD | {"entries": "1" + "." * 80}), "r1c1 holds both"),
    "crossword": (json.dumps(IPUZ | {"kind": ["http://ipuz.org/crossword#1"]}), "another kind"),
    "shortened": ("https://sudokupad.app/abc123xyz", "shortened link"),
    "other link": ("https://example.org/today", "never opened"),
    "cut code": (coach_code(json.dumps(COACH).encode())[:-8], "cut short"),
    "empty": (" \n\n", "empty"),
    "prose": ("It was 12 o'clock, on 3 May 1984.\n" * 50_000, "no puzzle found"),
    "numbers": ("1.5,2.3,4.1\n" * 9, "no puzzle found"),
    "digits of something": (("1234567890" * 8 + "\n") * 500, "no puzzle found; line 1: 80 cells"),
    "binary": (random.Random(0).randbytes(200_000), "binary"),
    "zeros": (bytes(200_000), "binary"),
    "long line": ("1" * 20_000, "over 10,000 characters"),
    "large document": ("[[" + " " * 16_000_000, "over 16,000,000 characters"),
    "deep list": ("[" * 100_000, "nested over 32"),
    "deep json": ('{"puzzle":' * 100_000, "nested over 32"),
    "large code": (coach_code(bytes(1_000_000)), "over 100,000 bytes"),
    "entities": ('<!DOCTYPE a [<!ENTITY b "c">]><opensudoku>&b;</opensudoku>', "entities"),
}


@pytest.mark.parametrize("name", ERRORS)
def test_one_error_names_the_cause(read, name):
    content, cause = ERRORS[name]
    [error] = read(content)
    assert cause in error.message


@pytest.mark.parametrize(
    "bad",
    [
        P[1:],
        P + "1",
        P[:30],
        P[:9],
        P[:8],
        P[:3],
        "oops",
        "#N/A",
        "[[1, 2",
        '{"a',
        "<?xml",
        "1" * 20_000,
    ],
)
@pytest.mark.parametrize("count", [2, 300])
def test_a_bad_line_costs_only_itself(read, bad, count):
    items = read("\n".join([P] * count + [bad] + [P] * count))
    assert [type(item) for item in items] == [Found] * count + [Unreadable] + [Found] * count
    assert [item.line for item in items] == list(range(1, 2 * count + 2))


@pytest.mark.parametrize(
    ("bad", "good"),
    [
        (json.dumps(RECORD)[:150], json.dumps({"givens": P})),
        (grid()[10:], grid()),
        (f'<opensudoku><game data="{Z[1:]}"/>', f'<game data="{Z}"/></opensudoku>'),
    ],
)
def test_a_bad_puzzle_spares_the_next(read, bad, good):
    error, found = read(f"{bad}\n{good}")
    assert (error.line, found.position) == (1, PUZZLE)


def test_a_missing_row_shifts_no_later_grid(read):
    items = read((grid(rule="")[10:] + "\n") + (grid(rule="") + "\n") * 2)
    assert [type(item) for item in items] == [Unreadable]


class Endless(io.RawIOBase):
    """An unseekable pipe that gives short reads."""

    def __init__(self, line):
        self.data = line.encode() * 400

    def read(self, size):
        taken = self.data[: min(size, 30_001)]
        self.data = self.data[len(taken) :] + taken
        return taken


@pytest.mark.parametrize("shift", range(3))
def test_a_long_file_with_wide_characters(read, shift):
    text = f"{P}{' ' * shift}\n#{'数' * 3000}\n" * 12
    assert read(text.encode("utf-8-sig")) == [Found(PUZZLE, line) for line in range(1, 24, 2)]


def test_an_endless_stream_is_read_lazily():
    blocks = list(islice(read_stream(Endless(P + "\r\n")), 5))
    assert all(isinstance(block, Block) for block in blocks)
    lines = [line for block in blocks for line in block.lines]
    assert lines == list(range(1, len(lines) + 1))


@pytest.mark.parametrize("line", ["no puzzle here\n", "a" * 100, "123456789 1\n"])
def test_endless_junk_is_given_up(line):
    [error] = read_stream(Endless(line))
    assert isinstance(error, Unreadable)


def test_reading_goes_on_after_a_line_too_long_to_hold(read, monkeypatch):
    monkeypatch.setattr(source, "MAX_DOCUMENT", 20_000)
    first, error, last = read(f"{P}\r\n{'1' * 200_000}\r\n{P}".encode())
    assert (first, error.line, last) == (Found(PUZZLE, 1), 2, Found(PUZZLE, 3))


def test_junk_never_raises(read):
    rng = random.Random(0)
    samples = [*GIVENS_ONLY.values(), *(text for text, _ in WITH_WORK.values()), CANDIDATES]
    scraps = [*"0159.,;|+-u[]{}\"'#:<>\n\r\t \0²٣é\ud800", "", "null", "[]", "\n\n"]
    for _ in range(3000):
        text = list(rng.choice(samples) + rng.choice(["", "\n" + rng.choice(samples)]))
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(text) + 1)
            text[start : start + rng.choice([0, 1, 1, 30])] = rng.choice(scraps)
        items = read("".join(text))
        assert items
        for position in (item.position for item in items if isinstance(item, Found)):
            assert len(position.givens) == len(position.entries) == 81
            assert set(position.givens + position.entries) <= set(".123456789")
            assert not set(position.givens.filled) & set(position.entries.filled)
            assert all(set(held) <= set(range(1, 10)) for held in position.marks.values())


def test_one_puzzle_needs_no_compiler():
    code = f"import sys, nonet.formats as f; list(f.read_text({P!r})); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "nonet.formats" in modules
    assert "numba" not in modules


@pytest.mark.parametrize(
    ("name", "count"),
    [("17-clue", 49_158), ("rated", 6000), ("counts", 43), ("hodoku-reglib", 1112)],
)
def test_published_collections(read, data, name, count):
    items = read((data / "puzzles" / f"{name}.txt").read_bytes())
    assert [type(item) for item in items] == [Found] * count
