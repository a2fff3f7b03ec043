import random
from xml.etree import ElementTree

import pytest

from nonet.formats import Format, dropped, export, write
from nonet.puzzle import CELLS, EMPTY, Grid, Position

P = Grid("53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79")
Z = P.replace(".", "0")
PROGRESS = Position(P, Grid("..4" + "." * 78), {3: (2, 6), 5: (6, 8)})
KEEPS_ALL = {"sdx", "hodoku", "opensudoku2", "sudokuwiki", "sudokucoach-code"}


@pytest.mark.parametrize(
    ("format", "start"),
    [
        ("line", P),
        ("sdm", Z),
        ("csv", f"puzzle\n{Z}"),
        ("sdk", "53..7....\n6..195...\n"),
        ("ss", "53.|.7.|...\n6..|195|...\n.98|...|.6.\n-----------\n8"),
        ("qqwing", " 5 3 . | . 7 . | . . .\n"),
        ("spreadsheet", "5\t3\t\t\t7\t\t\t\t\n"),
        ("list", "[[5, 3, 0, 0, 7, 0, 0, 0, 0], [6,"),
        ("sdx", "5 3 u4 26 7 68 123456789 "),
        ("hodoku", f":0000:x:53+4{P[3:]}:216::"),
        ("ipuz", '{"version": "http://ipuz.org/v2", "kind": ["http://ipuz.org/sudoku#1"], "puz'),
        ("sudokuwiki", "https://www.sudokuwiki.org/sudoku.htm?bd=S9B05030d1g074yep"),
        ("sudokucoach", f"https://sudoku.coach/en/play/{Z}"),
        ("sudokucoach-code", "SCv7_32_f2e"),
        ("sudokuexchange", f"https://sudokuexchange.com/play/?s={Z}"),
        ("sudokupad", "https://sudokupad.app/scf5NlQ19j9mGca3OIN1bWGk2m41TjS79"),
    ],
)
def test_exports(format, start):
    assert export(PROGRESS, format)[: len(start)] == start


def test_many_puzzles_are_one_document():
    root = ElementTree.fromstring("".join(write([PROGRESS] * 2, "opensudoku")))
    assert [game.attrib for game in root.iter("game")] == [{"data": Z}] * 2
    assert "".join(write([PROGRESS] * 2, "csv")) == f"puzzle\n{Z}\n{Z}\n"


@pytest.mark.parametrize("format", Format)
def test_dropped(format):
    partly = {"ipuz": ["marks"], "pencilmarks": ["entries"]}
    expected = [] if format in KEEPS_ALL else partly.get(format, ["entries", "marks"])
    assert dropped(PROGRESS, format) == expected
    assert dropped(Position(P), format) == []


def test_sdx_cannot_keep_a_lone_mark():
    assert dropped(Position(P, marks={3: (2,)}), "sdx") == ["marks"]


def test_an_unknown_format_lists_the_known():
    with pytest.raises(ValueError, match="choose from line, sdm"):
        export(PROGRESS, "docx")


def random_position(rng):
    weights = [rng.random() ** 3 for _ in range(4)]
    kinds = rng.choices(["given", "entry", "marks", "empty"], weights, k=81)
    givens, entries = (
        Grid.of(rng.randint(1, 9) * (kind == wanted) for kind in kinds)
        for wanted in ("given", "entry")
    )
    marks = {
        cell: tuple(sorted(rng.sample(range(1, 10), rng.randint(1, 8))))
        for cell in CELLS
        if kinds[cell] == "marks"
    }
    return Position(givens, entries, marks)


@pytest.mark.parametrize("format", Format)
def test_what_is_written_reads_back(read, format):
    rng = random.Random(format)
    positions = [Position(EMPTY), *(random_position(rng) for _ in range(60))]
    back = [found.position for found in read("".join(write(positions, format)).encode())]
    assert [position.givens for position in back] == [position.givens for position in positions]
    for position, kept in zip(positions, back, strict=True):
        assert kept.entries == (position.entries if format in {*KEEPS_ALL, "ipuz"} else EMPTY)
        if format in KEEPS_ALL - {"sdx", "hodoku"}:
            assert kept == position
