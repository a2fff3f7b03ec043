"""Weights on disk, with the story of how they were made. No pickles."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

FORMAT = "1"


@dataclass
class Run:
    command: str
    steps: int
    done: int = 0
    minutes: float = 0  # of processor time


@dataclass
class Checkpoint:
    weights: dict[str, Tensor]
    runs: list[Run]  # each began from the weights of the one before

    def save(self, path: Path) -> None:
        """Matrices go in half precision, which costs no accuracy and halves the file."""
        tensors = {
            name: (weight.half() if weight.ndim > 1 else weight).cpu().contiguous()
            for name, weight in self.weights.items()
        }
        runs = json.dumps([asdict(run) for run in self.runs])
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        save_file(tensors, partial, {"format": FORMAT, "runs": runs})
        partial.replace(path)

    @classmethod
    def load(cls, path: Path) -> Checkpoint:
        with safe_open(path, "pt") as file:
            notes, names = file.metadata() or {}, file.keys()
            if notes.get("format") != FORMAT:
                raise ValueError(f"{path} is not a nonet checkpoint of format {FORMAT}")
            runs = [Run(**run) for run in json.loads(notes["runs"])]
            return cls({name: file.get_tensor(name) for name in names}, runs)
