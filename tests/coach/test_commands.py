import json
import subprocess
import sys

import numpy as np
import pypdfium2
import pytest
from PIL import Image

import nonet
from nonet.render.pdf import pdf
from nonet.render.raster import raster
from nonet.render.shapes import BOARD, Box, Disc, Ink, Line, Ring
from nonet.render.sheet import LAYOUTS, Paper, sheet


def run(*arguments):
    command = [sys.executable, "-m", "nonet", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_hint_is_drawn_on_the_photo(newspaper, tmp_path):
    done = run("hint", newspaper.path, "-o", tmp_path / "hint.png")
    assert done.returncode == 0
    assert done.stdout.splitlines()[-1] == str(nonet.hint(newspaper.givens).steps[0])
    before, after = (
        np.asarray(Image.open(p), int) for p in (newspaper.path, tmp_path / "hint.png")
    )
    assert 0.01 < (abs(before - after).max(2) > 12).mean() < 0.15  # one house
    in_python = nonet.draw(newspaper.path, [nonet.hint(newspaper.path)])
    assert (np.asarray(in_python) == after).all()


@pytest.mark.parametrize(("command", "field"), [("hint", "steps"), ("rate", "rating")])
def test_one_bad_puzzle_costs_one_record(hard_puzzles, tmp_path, command, field):
    file = tmp_path / "puzzles.txt"
    file.write_text("\n".join([hard_puzzles[0], "." * 81, hard_puzzles[1]]))
    done = run(command, file, "--json")
    records = list(map(json.loads, done.stdout.splitlines()))
    assert done.returncode == 1
    assert [bool(record[field]) for record in records] == [True, False, True]
    assert not any(record["solution"] for record in records)


@pytest.mark.parametrize("per_page", LAYOUTS)
def test_a_sheet_is_read_back_exactly(per_page):
    puzzles = nonet.generate(per_page + 1, seed=per_page)
    results = nonet.scan(sheet(puzzles, per_page, Paper.LETTER if per_page % 3 else Paper.A4))
    answers = [nonet.solve(puzzle).solution for puzzle in puzzles]
    assert [result.givens for result in results] == puzzles + answers
    assert {result.status for result in results} == {"solved"}


def test_generate_prints_the_puzzles_of_its_seed(tmp_path):
    done = run("generate", "-n", 2, "--level", "hard", "--seed", 1, "-o", tmp_path / "a.pdf")
    assert (done.returncode, done.stdout) == (0, "")
    assert (tmp_path / "a.pdf").read_bytes() == sheet(nonet.generate(2, level="hard", seed=1))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("generate", "-o", "a.txt"), ".pdf"),
        (("generate", "-o", "a.pdf", "-n", 0), "holds 1 to"),
        (("generate", "-o", "a.pdf", "--per-page", 3), "4 or 6"),
        (("hint", "-", "--variant", "diagonal"), "classic"),
    ],
)
def test_bad_usage_names_its_cause(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = run(*arguments)
    assert done.returncode == 2
    assert cause in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_pdf_shows_what_a_picture_shows():
    shapes = [
        Box((1, 1), (3, 2), Ink.PATTERN, 0.5),
        Disc((6, 2), 1, Ink.MISTAKE),
        Ring((2, 6), 1, Ink.SOLVED, 0.3),
        Line(((5, 5), (8, 8)), Ink.LINK, 0.2, arrow=True),
    ]
    with pypdfium2.PdfDocument(pdf([shapes], BOARD, 40)) as document:
        page = document[0].render(rev_byteorder=True).to_numpy()[..., :3].astype(int)
    assert (abs(page - raster(shapes, pitch=40)).max(2) > 60).mean() < 0.005
