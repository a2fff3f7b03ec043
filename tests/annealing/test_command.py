import json
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import nonet
from nonet.render.cooling import cooling_board
from nonet.render.shapes import Box, Ink, Text


@pytest.fixture
def anneal(tmp_path):
    def run(*arguments, input=None):
        command = [sys.executable, "-m", "nonet", "anneal", *map(str, arguments)]
        return subprocess.run(command, input=input, cwd=tmp_path, capture_output=True, text=True)

    return run


def test_a_file_is_answered_in_order_whatever_it_holds(anneal, puzzles, impossible):
    lines = [*[impossible] * 30, puzzles[1][:60], "1" + "." * 80, *puzzles]  # enough for workers
    options = ("-", "--json", "--runs", 320, "--seconds", 60, "--jobs")
    one, two = (anneal(*options, jobs, input="\n".join(lines)) for jobs in (1, 2))
    assert (one.stdout, one.returncode) == (two.stdout, 2)
    records = list(map(json.loads, one.stdout.splitlines()))
    assert [r["status"] for r in records] == ["stuck"] * 30 + ["error"] + ["settled"] * 41
    assert [r["solution"] for r in records[32:]] == [nonet.solve(p).solution for p in puzzles]
    assert records[1]["energy"] == len(records[1]["broken"]) > 0
    assert records[1]["sweeps"] == 320 * 450


def test_options_reach_the_network(anneal, impossible):
    options = {"network": "fuzzy", "order": "changed", "seed": 4, "runs": 3, "sweeps": 20}
    options |= {"hot": 0.9, "cold": 0.2, "crispness": 0.4, "variant": "windoku", "seconds": 60}
    flags = (f"--{name}={value}" for name, value in options.items())
    done = anneal(impossible, "--json", "--patient", *flags)
    expected = nonet.anneal(impossible, patient=True, **options).record()
    assert json.loads(done.stdout) == expected | {"source": impossible}
    assert done.returncode == 1


def test_a_stuck_board_lists_its_clashes_and_draws_its_curves(anneal, impossible, tmp_path):
    done = anneal(impossible, "--runs", 1, "-o", "run.svg")
    assert done.stdout.endswith("\n".join(nonet.anneal(impossible, runs=1).broken) + "\n")
    texts = {element.text for element in ElementTree.parse(tmp_path / "run.svg").iter()}
    assert texts >= {"temperature", "energy", "entropy, in bits", "broken constraints", "450"}


@pytest.mark.parametrize("name", ["run.PNG", "run.jpg", "run.gif", "run.webp", "run.apng"])
def test_pictures_and_animations(anneal, puzzles, tmp_path, name):
    done = anneal(puzzles[0], "--format", "line", "-o", name)
    assert (done.returncode, done.stdout) == (0, nonet.solve(puzzles[0]).solution + "\n")
    with Image.open(tmp_path / name) as picture:
        assert (getattr(picture, "n_frames", 1) > 10) == (name[-3:] not in ("PNG", "jpg"))
        assert np.asarray(picture.convert("L")).std() > 20


def test_a_photo_is_annealed_and_never_overwritten(anneal, newspaper, tmp_path):
    photo = tmp_path / "photo.jpg"
    photo.write_bytes(newspaper.path.read_bytes())
    assert (
        json.loads(anneal(photo, "--json", "-o", "a.png").stdout)["solution"] == newspaper.solution
    )
    assert anneal(photo, "-o", "photo.jpg").returncode == 2
    assert photo.read_bytes() == newspaper.path.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["-o", "a.png"], "not several"), (["-o", "a.mp4"], ".svg"), (["--hot", 0], "hot must be")],
)
def test_bad_usage(anneal, puzzles, tmp_path, arguments, cause):
    done = anneal("-", *arguments, input="\n".join(puzzles[:2]))
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert cause in done.stderr


def test_marks_sharpen_into_the_solution(puzzles):
    result = nonet.anneal(puzzles[0])
    film = result.film()
    first, last = (list(cooling_board(film, frame)) for frame in (0, len(film.boards) - 1))
    faint = [s for s in first if isinstance(s, Text) and s.ink is Ink.SOLVED and s.opacity < 0.8]
    assert len(faint) > 100
    digits = {s.at[::-1]: s.text for s in last if isinstance(s, Text) and s.size > 0.6}
    assert "".join(digits[place] for place in sorted(digits)) == result.solution
    assert not any(isinstance(shape, Box) for shape in last)
