"""Imports point down this list only, and out of the package only to what it declares."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import nonet

LAYERS = [
    "__main__ __init__", "cli", "web", "api", "training", "digits", "inputs", "vision", "render",
    "generator", "coach annealing", "formats", "solver", "known result",
    "lattice probability compiled likeliest", "puzzle", "arrays files cores",
]  # fmt: skip
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names.split()}
# Result.export, and how positions, results and steps draw themselves in a notebook.
CONVENIENCES = {
    ("result", "formats"),
    ("puzzle", "render"),
    ("result", "render"),
    ("coach", "render"),
}


def imports():
    """Each part of nonet, with the words of each dotted name that it imports."""
    package = Path(nonet.__file__).parent
    for path in package.rglob("*.py"):
        importer = path.relative_to(package).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield importer, [*node.module.split("."), node.names[0].name]
            elif isinstance(node, ast.Import):
                yield from ((importer, alias.name.split(".")) for alias in node.names)


def test_every_library_is_declared():
    """Here the extras are installed too, so no other test would miss one."""
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    extras, packages = project["optional-dependencies"], packages_distributions()
    also = {"training": extras["train"], "inputs": extras["video"] + extras["cluster"]}
    brought = [
        "llvmlite",
        "pydantic",
        "starlette",
    ]  # by Numba and FastAPI, which fix their versions
    for importer, (module, *_) in imports():
        if module not in {"nonet", *sys.stdlib_module_names}:
            allowed = project["dependencies"] + also.get(importer, []) + brought
            names = {re.split("[<>=]", requirement)[0] for requirement in allowed}
            assert packages[module][0].lower().replace("_", "-") in names, importer


def test_imports_point_one_way():
    edges = {(importer, words[1]) for importer, words in imports() if words[0] == "nonet"}
    upward = {(a, b) for a, b in edges if a != b and DEPTH[a] >= DEPTH[b]}
    assert upward == CONVENIENCES
