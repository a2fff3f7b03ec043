"""The manual's examples run, in a folder with an awkward name, and its links lead somewhere."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]
CARDS = sorted(page.relative_to(ROOT).as_posix() for page in ROOT.glob("src/nonet/models/*.md"))


def blocks(page, language):
    return re.findall(
        rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL
    )


def commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return [line for line in lines if line.startswith("nonet ")]


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "mes énigmes" / "examples")
    monkeypatch.chdir(tmp_path / "mes énigmes")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python(page, capsys, in_progress, newspaper):
    Path("puzzles.csv").write_text(f"quizzes\n{newspaper.givens}\n")
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
    if page == "docs/python.md":
        assert capsys.readouterr().out.startswith(f"solved {in_progress.solution}")


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_commands(page):
    for command in commands(page):
        command = command.replace("nonet ", f'"{sys.executable}" -m nonet ')
        done = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
        assert done.returncode == ("Wrong:" in done.stdout), command
        if output := re.search(r" -o (\S+)", command):
            assert Path(output[1]).stat().st_size
        else:
            assert done.stdout


@pytest.mark.parametrize("page", PAGES + CARDS)
def test_links(page):
    path = ROOT / page
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        target = path.parent / name if name else path
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
