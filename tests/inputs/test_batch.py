import csv
import io
import json
import multiprocessing
import shutil
import signal
import subprocess
import sys
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from PIL import Image
from typer.testing import CliRunner

import nonet
from nonet.cli.app import app

NONET = [sys.executable, "-m", "nonet"]
PUZZLES = nonet.generate(3, seed=5)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals and limits")


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def folder(tmp_path, newspaper):
    """Pictures, a book of two pages, a list of puzzles and a broken file."""
    (folder := tmp_path / "my puzzles").mkdir()
    shutil.copy(newspaper.path, folder / "a.jpg")
    photo = Image.open(newspaper.path)
    photo.save(folder / "b.pdf", save_all=True, append_images=[photo])
    (folder / "c.txt").write_text("\n".join(PUZZLES))
    (folder / "d.png").write_bytes(b"\x89PNG broken")
    shutil.copy(newspaper.path, folder / "e.jpg")
    return folder


def copies(folder, picture, count):
    folder.mkdir()
    return [str(shutil.copy(picture.path, folder / f"{n}.jpg")) for n in range(count)]


def test_a_folder_ends_with_a_summary(folder):
    summary = run("solve", folder, "--format", "line").stderr.splitlines()[-1]
    assert summary.startswith("8 records in ")
    assert summary.endswith(": 7 solved, 1 error")


def test_resuming_from_any_point_gives_the_same_file(folder, tmp_path):
    path = tmp_path / "records.jsonl"
    command = ["solve", folder, folder / "a.jpg", folder / "a.jpg", "-o", path]
    run(*command)
    whole = path.read_bytes()
    assert whole.count(b"\n") == 10
    ends = [n + 1 for n, byte in enumerate(whole) if byte == ord("\n")]
    for cut in [0, 4, *ends, ends[1] + 50]:
        path.write_bytes(whole[:cut])
        assert run(*command, "--resume").exit_code == 2
        assert path.read_bytes() == whole


def test_records_never_overwrite_anything(folder, tmp_path):
    for name, options in (("old.jsonl", []), ("old.csv", []), ("notes.jsonl", ["--resume"])):
        (path := tmp_path / name).write_text("precious")
        assert run("solve", folder, "-o", path, *options).exit_code == 2
        assert path.read_text() == "precious"


def test_a_table_keeps_text_as_text(folder, monkeypatch, newspaper):
    monkeypatch.chdir(folder)
    names = ["=1+1.jpg", "@x.jpg", "+a, b.jpg"]
    for name in names:
        shutil.copy(newspaper.path, name)
    rows = list(csv.DictReader(io.StringIO(run("solve", *names, "--format", "csv").stdout)))
    assert [row["source"] for row in rows] == [f"'{name}" for name in names]
    assert rows[0]["solution"] == f"'{newspaper.solution}"
    run("read", ".", "-o", "z.csv")
    assert len((folder / "z.csv").read_text().splitlines()) == 1 + 8 + len(names)


@posix_only
@pytest.mark.parametrize("redirected", [False, True])
def test_a_full_disk_leaves_whole_records(tmp_path, redirected):
    path = tmp_path / "records.jsonl"
    limit = "import resource, nonet.cli; resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))"
    command = [sys.executable, "-c", f"{limit}; nonet.cli.main()", "solve", *PUZZLES * 20]
    with path.open("wb") as file:
        done = subprocess.run(
            command + (["--json"] if redirected else ["-o", path]),
            stdout=file if redirected else None,
            stderr=subprocess.PIPE,
            check=False,
        )
    assert (done.returncode, b"Traceback" in done.stderr) == (2, False)
    assert 4000 < path.stat().st_size <= 5000
    assert all(map(json.loads, path.read_text().splitlines()))


@posix_only
def test_an_interrupted_run_leaves_whole_records(tmp_path, newspaper):
    names = copies(tmp_path / "many", newspaper, 400)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    # A background job, as the tests may be, passes on its deafness to Ctrl-C.
    hearing = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    program = [sys.executable, "-c", f"{hearing}; from nonet.cli import main; main()"]
    with subprocess.Popen([*program, "solve", "--json", tmp_path], **pipes) as process:
        first = process.stdout.readline()
        process.send_signal(signal.SIGINT)
        rest, errors = process.communicate()
    sources = [json.loads(line)["source"] for line in (first + rest).splitlines()]
    assert (process.returncode, b"Traceback" in errors) == (130, False)
    assert sources == names[: len(sources)] != names


def test_any_executor_gives_the_same_results(folder):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert list(nonet.scan_many([folder], executor=pool)) == nonet.scan(folder)


def test_a_lost_task_costs_one_record(newspaper):
    class Forgetful(ThreadPoolExecutor):
        count = 0

        def submit(self, task):
            self.count += 1
            (lost := Future()).set_exception(ConnectionError("the worker died"))
            return lost if self.count == 2 else super().submit(task)

    with Forgetful() as pool:
        results = list(nonet.scan_many([newspaper.path] * 3, executor=pool))
    assert [result.status for result in results] == ["solved", "error", "solved"]
    assert "the worker died" in results[1].message


def test_inputs_are_taken_only_as_needed(newspaper):
    taken = []
    next(nonet.scan_many((taken.append(n) or newspaper.path for n in range(1000)), jobs=2))
    assert len(taken) < 10


def test_a_cluster_that_loses_a_worker_answers_each_input_once(tmp_path, newspaper):
    copies(tmp_path / "many", newspaper, 60)
    (elsewhere := tmp_path / "elsewhere").mkdir()  # where the inputs' names mean nothing
    contact = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(*command, **options):
            process = stack.enter_context(subprocess.Popen(command, **options))
            stack.callback(process.kill)
            return process

        def dask(*arguments):
            local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", "dask", *arguments, *local]
            return start(
                *command, "--scheduler-file", contact, cwd=elsewhere, stderr=subprocess.PIPE
            )

        dask("scheduler", "--port", "0")
        workers = [dask("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
        for worker in workers:
            assert any(b"Registered to" in line for line in worker.stderr)
        address = json.loads(contact.read_text())["address"]
        command = [*NONET, "solve", "many", "--json", "--scheduler", address]
        client = start(*command, cwd=tmp_path, stdout=subprocess.PIPE)
        lines = [client.stdout.readline() for _ in range(10)]
        workers[0].kill()
        records = list(map(json.loads, lines + client.stdout.readlines()))
        assert client.wait() == 0
    assert [record["source"][5:] for record in records] == [f"{n}.jpg" for n in range(60)]
    assert {record["solution"] for record in records} == {newspaper.solution}
