import random

import numpy as np
import pytest

from nonet.formats import Block, Format, answer_lines, puzzle_lines, read_text, scanner, write

P = "1" + "." * 40 + "2.3.4.5.6.7.8.9.1.2." + "." * 19 + "9"
FULL = "123456789" * 9
LINES = [
    f"{P}\n",
    f"{P}\r\n\r\n",
    f"{P}\r",
    f"{P.replace('.', ' ')}\n",
    f"# día 1\n{P}#easy\n",
    f"{P} 1.2\n",
    f"0000183b305c {P.replace('.', '0')}  1.2\n",
    f"{P},{FULL},\n",
    f'7;"{FULL}";"{P}"\n',
]


@pytest.mark.parametrize("line", LINES)
def test_plain_lines_are_one_block(line):
    [block] = read_text("puzzle,solution\n" + line * 300 + "\n")
    assert block.puzzles.dtype == np.uint8
    assert block.puzzles.tolist() == [[int(cell) for cell in P.replace(".", "0")]] * 300
    assert set(np.diff(block.lines)) == {len(line.splitlines())}


def test_blocks_agree_with_reading_line_by_line(read, monkeypatch):
    rng = random.Random(0)
    scraps = [*"01.x-+ ,;:#/\"'`[{(<=|\t\na\0é…", "", "", P, FULL, " " + P, "https://bit.ly/a "]
    scraps += ["#N/A,"]
    lines = []
    for _ in range(6000):
        line = rng.choice(LINES)
        at = rng.choice([0, 81, len(line) - 1, rng.randrange(len(line))])
        lines.append(line[:at] + rng.choice(scraps) + line[at + rng.randrange(2) :])
    texts = [f"{P}\n{line}\n{P}\n" for line in lines]
    monkeypatch.setattr(scanner, "BULK_TEXT", float("inf"))
    expected = [read(text) for text in texts]
    monkeypatch.setattr(scanner, "BULK_TEXT", 0)
    assert [text for text, items in zip(texts, expected, strict=True) if read(text) != items] == []


def test_answer_lines():
    solutions = np.tile(np.arange(1, 10, dtype=np.uint8), (5, 9))
    text = bytes(answer_lines(np.array([1, 0, 2, -1, 7], np.int8), solutions)).decode()
    assert text == f"{FULL}\nno_solution\nmany_solutions\nerror\nmany_solutions\n"


def test_mismatched_arrays_are_misuse():
    with pytest.raises(ValueError, match="81"):
        answer_lines(np.ones(3, np.int8), np.ones((2, 81), np.uint8))


@pytest.mark.parametrize("format", Format)
def test_a_block_is_written_like_its_positions(format):
    puzzles = np.random.default_rng(0).integers(0, 10, (3, 81), np.uint8)
    block = Block(puzzles, np.arange(3))
    positions = [found.position for found in block.unpack()]
    assert "".join(write([block, block], format)) == "".join(write(positions * 2, format))


def test_puzzle_lines():
    assert bytes(puzzle_lines(np.eye(1, 81, dtype=np.uint8), "sdm")) == b"1" + b"0" * 80 + b"\n"
