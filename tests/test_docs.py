"""The manual's examples run."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(
        rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL
    )


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def test_python(capsys, in_progress):
    for block in blocks("docs/python.md", "python"):
        exec(block, {})
    assert capsys.readouterr().out.startswith(f"solved {in_progress.solution}")


@pytest.mark.parametrize("page", ["README.md", "docs/usage.md"])
def test_commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [line for line in lines if line.startswith("nonet ")]
    assert commands
    for command in commands:
        command = command.replace("nonet ", f'"{sys.executable}" -m nonet ')
        done = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
        assert done.returncode == ("Wrong:" in done.stdout), command
        assert done.stdout
