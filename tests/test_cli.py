import json
import os
import shutil
import subprocess
import sys

import pytest
from PIL import Image
from typer.testing import CliRunner

import nonet
from nonet.cli.app import app

PUZZLE, OTHER = nonet.generate(2, seed=0)
SOLUTION = nonet.solve(PUZZLE).solution
CLASH, EMPTY = "88" + "." * 79, "." * 81


def run(*arguments, input=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=input, catch_exceptions=False)


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_record_has_the_documented_fields(newspaper):
    (record,) = records(result := run("solve", "--json", newspaper.path))
    assert len(record.pop("corners")) == 4
    assert record == {
        "source": str(newspaper.path),
        "index": 1,
        "page": None,
        "status": "solved",
        "message": None,
        "givens": newspaper.givens,
        "entries": EMPTY,
        "marks": {},
        "solution": newspaper.solution,
        "mistakes": [],
        "uncertain": [],
        "corrections": [],
    }
    assert result.exit_code == 0


@pytest.mark.parametrize("options", [(), ("--count", 5)])
def test_records_written_in_bulk_are_the_same_as_one_by_one(tmp_path, options):
    lines = [CLASH, PUZZLE, "", EMPTY, OTHER, *[PUZZLE, OTHER] * 998]
    (path := tmp_path / "100%d {é}.txt").write_text("\n".join(lines * 4))
    singly = run("solve", path, *options, "--resume", "-o", tmp_path / "singly.jsonl")
    in_bulk = run("solve", path, *options, "--json")
    assert in_bulk.stdout.splitlines() == (tmp_path / "singly.jsonl").read_text().splitlines()
    assert (len(records(in_bulk)), in_bulk.exit_code) == (8000, singly.exit_code)


@pytest.mark.parametrize("jobs", [1, 3])
def test_one_bad_input_costs_one_record(newspaper, tmp_path, jobs):
    bad = {"empty.jpg": b"", "cut.jpg": newspaper.path.read_bytes()[:9000], "page.png": b"<html>"}
    for name, content in bad.items():
        (tmp_path / name).write_bytes(content)
    paths = [tmp_path / name for name in (*bad, "missing.jpg")]
    inputs = [newspaper.path, *paths, PUZZLE, newspaper.path, CLASH]
    result = run("solve", "--json", "--jobs", jobs, *inputs)
    assert [record["source"] for record in records(result)] == list(map(str, inputs))
    statuses = ["solved", *["error"] * 4, "solved", "solved", "no_solution"]
    assert [record["status"] for record in records(result)] == statuses
    causes = ["is empty", "cut short", "not a picture", "no such file"]
    for line, path, cause in zip(result.stderr.splitlines(), paths, causes, strict=True):
        assert line.startswith(str(path))
        assert cause in line
    assert result.exit_code == 2


@pytest.mark.parametrize("repeats", [1, 2000])
def test_one_line_out_for_each_line_in(repeats):
    lines = [PUZZLE, CLASH, EMPTY, PUZZLE[:80], PUZZLE] + [PUZZLE] * 20
    result = run("solve", "-", "--format", "line", input="\r\n".join(lines * repeats))
    expected = [SOLUTION, "no_solution", "many_solutions", "error"] + [SOLUTION] * 21
    assert result.stdout.splitlines() == expected * repeats
    assert "line 4" in result.stderr


def test_records_of_a_long_file_know_their_lines():
    result = run("solve", "-", "--json", input="# title\n" + f"{PUZZLE}\n" * 300 + CLASH)
    assert [(r["index"], r["line"]) for r in records(result)] == [(n, n + 1) for n in range(1, 302)]
    assert "two 8s" in records(result)[-1]["message"]


@pytest.mark.parametrize("repeats", [1, 200])
def test_count(repeats):
    text = f"{PUZZLE}\n{CLASH}\n{EMPTY}\n" * repeats
    assert (
        run("solve", "-", "--count", 50, "--format", "line", input=text).stdout.split()
        == ["1", "0", "50"] * repeats
    )
    assert "At least 50 solutions" in run("solve", EMPTY, "--count", 50).stdout


def test_a_folder_is_read_in_natural_order(tmp_path, newspaper):
    (tmp_path / "deeper").mkdir()
    for name in ("10.jpg", "9.JPG", "deeper/1.jpg", ".hidden.jpg", "notes.doc"):
        shutil.copy(newspaper.path, tmp_path / name)
    sources = [record["source"] for record in records(run("solve", "--json", tmp_path))]
    assert sources == [str(tmp_path / name) for name in ("9.JPG", "10.jpg", "deeper/1.jpg")]


def test_the_board_tells_givens_without_colour():
    rows = [row for row in run("solve", PUZZLE).stdout.splitlines() if row.startswith("│")]
    assert "".join(filter(str.isdigit, "".join(rows))) == SOLUTION
    assert "".join(rows).count("[") == len(PUZZLE.filled)


def test_set_changes_and_clears_cells():
    assert run("solve", CLASH, "--set", "r1c2=.", "--set", "R9C9=6", "--json").exit_code == 1
    (record,) = records(run("read", CLASH, "--set", "r1c2=.,r9c9=6", "--json"))
    assert record["givens"] == "8" + "." * 79 + "6"


@pytest.mark.parametrize("setting", ["r0c1=5", "r1c1=10", "r1c1", "5"])
def test_a_bad_setting_is_bad_usage(setting):
    result = run("solve", PUZZLE, "--set", setting)
    assert (result.exit_code, result.stdout) == (2, "")


def test_read_spoils_nothing_and_says_what_it_drops(in_progress):
    (record,) = records(run("read", "--json", in_progress.path))
    assert (record["solution"], record["mistakes"]) == (None, [])
    result = run("read", "--format", "sdm", in_progress.path, CLASH)
    assert result.stdout.split() == [grid.replace(".", "0") for grid in (in_progress.givens, CLASH)]
    assert "sdm drops the entries and marks" in result.stderr
    assert "no solution: two 8s" in result.stderr


def test_check(in_progress, newspaper, tmp_path):
    (mistake,) = in_progress.mistakes
    result = run("check", in_progress.path, "-o", tmp_path / "ringed.png")
    assert f"Wrong: {mistake}" in result.stdout
    assert result.stdout.count(" .") == in_progress.digits.count(".")
    assert (result.exit_code, Image.open(tmp_path / "ringed.png").size) == (1, (720, 720))
    assert f"{mistake} is wrong" in run("check", in_progress.path, "--cell", mistake).stdout
    assert run("check", in_progress.path, "--cell", "r1c1").exit_code == 0
    from_picture = run("check", newspaper.solution, "--givens", newspaper.path, "--json")
    assert (records(from_picture)[0]["givens"], from_picture.exit_code) == (newspaper.givens, 0)


def test_output_never_overwrites_an_input(newspaper, tmp_path):
    photo = shutil.copy(newspaper.path, tmp_path / "photo.jpg")
    os.link(photo, tmp_path / "link.jpg")
    for arguments in ([photo], [tmp_path], [newspaper.solution, "--givens", photo]):
        for output in (photo, tmp_path / "link.jpg"):
            assert run("solve", *arguments, "-o", output).exit_code == 2
    assert photo.read_bytes() == newspaper.path.read_bytes()


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tiff", ".bmp", ".gif", ".AVIF"])
def test_the_drawn_solution_reads_back(newspaper, tmp_path, suffix):
    assert run("solve", newspaper.path, "-o", tmp_path / f"out{suffix}").exit_code == 0
    assert [r.position.grid for r in nonet.scan(tmp_path)] == [newspaper.solution]


def test_generate_repeats_with_a_seed():
    assert run("generate", "-n", 2, "--seed", 0).stdout.split() == [PUZZLE, OTHER]


def test_a_file_name_cannot_send_terminal_codes(tmp_path):
    assert "\x1b" not in run("solve", tmp_path / "\x1b[2J.jpg").stderr


def test_a_closed_pipe_leaves_no_traceback():
    command = [sys.executable, "-m", "nonet", "generate", "-n", "1000000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert len(process.stdout.readline()) == 82
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


def test_reading_a_photo_needs_nothing_from_the_train_extra(newspaper):
    script = (
        "import sys, nonet.cli; sys.modules.update(dict.fromkeys(['torch', 'onnx', 'matplotlib', "
        "'skimage', 'safetensors', 'scipy'])); nonet.cli.main()"
    )
    command = [sys.executable, "-c", script, "solve", "--format", "line", "-"]
    output = subprocess.check_output(command, input=newspaper.path.read_bytes())
    assert output.decode().strip() == newspaper.solution


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("/photos/20260101_123456_20260101_1234", "no such file"),
        ("20260101_123456_20260101_1234.dng", "no such file"),
        (PUZZLE[:80], "80 cells"),
    ],
)
def test_a_missing_file_is_told_from_a_mistyped_puzzle(argument, cause):
    assert cause in run("solve", argument).stderr


def test_standard_input_twice_is_bad_usage():
    result = run("solve", "-", "-", "--format", "line", input=PUZZLE)
    assert (result.exit_code, result.stdout) == (2, "")


def test_onnx_runtime_keeps_no_telemetry(newspaper, tmp_path):
    """Its uploader first stores a device identifier and a queue of events in the home folder."""
    (home := tmp_path / "home").mkdir()
    environment = {"HOME": str(home), "NUMBA_CACHE_DIR": str(tmp_path / "compiled")}
    command = [sys.executable, "-m", "nonet", "solve", newspaper.path]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    assert list(home.rglob("*")) == []
