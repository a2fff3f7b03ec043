"""The cache of compiled code, tried on a miniature installation."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import nonet.compiled
import nonet.files

NOTICE = "nonet: compiling for this processor"
KERNELS = """
from nonet.compiled import compiled
from nonet.middle import STEP

@compiled
def up(x):
    return x + STEP

@compiled
def down(x):
    return x - STEP
"""


@pytest.fixture
def package(tmp_path):
    package = tmp_path / "site" / "nonet"
    package.mkdir(parents=True)
    shutil.copy(nonet.compiled.__file__, package)
    shutil.copy(nonet.files.__file__, package)
    (package / "__init__.py").touch()
    (package / "kernels.py").write_text(KERNELS)
    (package / "middle.py").write_text("from nonet import leaf\nSTEP = leaf.STEP\n")
    (package / "leaf.py").write_text("STEP = 1\n")
    return package


@pytest.fixture
def run(python, package, tmp_path):
    """Returns what a fresh process computes, and how often it says that it is compiling."""
    (tmp_path / "tmp").mkdir()
    usual = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "LOCALAPPDATA"]) | {
        "PYTHONPATH": package.parent,
        "HOME": tmp_path / "home",
        "TMPDIR": tmp_path / "tmp",
    }

    def run(**variables):
        script = "from nonet.kernels import *; print(up(0) - down(0))"
        done = python("-B", "-c", script, **usual | variables)
        return int(done.stdout), done.stderr.count(NOTICE)

    return run


def test_code_is_kept_until_an_import_or_the_processor_changes(run, package):
    assert run() == (2, 1)
    (package / "unrelated.py").touch()
    assert run() == (2, 0)
    (package / "leaf.py").write_text("STEP = 2\n")
    assert run() == (4, 1)
    assert run(NUMBA_CPU_NAME="generic") == (4, 1)


def test_neither_the_installation_nor_the_home_is_written_to(run, package, tmp_path):
    (tmp_path / "home").touch()  # a file: even root can make no folder in it
    installed = set(package.rglob("*"))
    assert [run(), run()] == [(2, 1), (2, 0)]
    assert set(package.rglob("*")) == installed


def test_a_damaged_cache_is_rebuilt(run, tmp_path):
    run()
    cut, spoilt = (tmp_path / "home").rglob("*.nbc")
    cut.write_bytes(cut.read_bytes()[:50])
    content = spoilt.read_bytes()
    spoilt.write_bytes(content[:300] + bytes(1000) + content[1300:])  # in the machine code
    assert [run(), run()] == [(2, 1), (2, 0)]


def test_two_first_runs_at_once(run):
    with ThreadPoolExecutor(2) as pool:
        assert [answer for answer, _ in pool.map(lambda _: run(), range(2))] == [2, 2]
    assert run() == (2, 0)
