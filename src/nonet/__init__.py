"""Read a Sudoku from a picture, PDF, video or text; solve it, check it, hint or export it."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# Nothing may leave the machine, and ONNX Runtime starts reporting to its makers as it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from nonet.api.annealing import anneal
    from nonet.api.coaching import check, hint, rate
    from nonet.api.reading import draw, scan, scan_many, solve
    from nonet.generator import generate
    from nonet.puzzle import Grid, Position
    from nonet.result import Result, Status
    from nonet.solver import Batch, solve_many
    from nonet.vision.tracker import Tracker
else:
    _MODULES = {
        "api.annealing": ("anneal",),
        "api.coaching": ("check", "hint", "rate"),
        "api.reading": ("draw", "scan", "scan_many", "solve"),
        "generator": ("generate",),
        "puzzle": ("Grid", "Position"),
        "result": ("Result", "Status"),
        "solver": ("Batch", "solve_many"),
        "vision.tracker": ("Tracker",),
    }

    def __getattr__(name: str) -> object:
        """Import on first use, so that the command line starts at once."""
        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"nonet.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'nonet' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Batch",
    "Grid",
    "Position",
    "Result",
    "Status",
    "Tracker",
    "anneal",
    "check",
    "draw",
    "generate",
    "hint",
    "rate",
    "scan",
    "scan_many",
    "solve",
    "solve_many",
]
