"""Imports point down this list only."""

import ast
from pathlib import Path

import nonet

LAYERS = [
    "__main__ __init__", "cli", "web", "api", "training", "digits", "inputs", "vision", "render",
    "generator", "coach annealing", "formats", "solver", "known result",
    "lattice probability compiled likeliest", "puzzle arrays files cores",
]  # fmt: skip
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names.split()}
# Result.export, and how positions, results and steps draw themselves in a notebook.
CONVENIENCES = {
    ("result", "formats"),
    ("puzzle", "render"),
    ("result", "render"),
    ("coach", "render"),
}


def test_imports_point_one_way():
    package, edges = Path(nonet.__file__).parent, set()
    for path in package.rglob("*.py"):
        importer = path.relative_to(package).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("nonet"):
                edges.add((importer, (*node.module.split("."), node.names[0].name)[1]))
    upward = {(a, b) for a, b in edges if a != b and DEPTH[a] >= DEPTH[b]}
    assert upward == CONVENIENCES
