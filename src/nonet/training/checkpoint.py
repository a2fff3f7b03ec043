"""Weights on disk, with the story of how they were made. No pickles."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from nonet.files import replacing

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
    notes: dict[str, str] = field(default_factory=dict)  # what else it takes to use the weights

    def save(self, path: Path) -> None:
        """Matrices go in half precision, which costs no accuracy and halves the file."""
        tensors = {
            name: (weight.half() if weight.ndim > 1 else weight).cpu().contiguous()
            for name, weight in self.weights.items()
        }
        runs = json.dumps([asdict(run) for run in self.runs])
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as partial:
            partial.write_bytes(save(tensors, self.notes | {"format": FORMAT, "runs": runs}))

    @classmethod
    def load(cls, path: Path) -> Checkpoint:
        refusal = ValueError(f"{path} is not a nonet checkpoint of format {FORMAT}")
        try:
            with safe_open(path, "pt") as file:
                notes, names = file.metadata() or {}, file.keys()
                if notes.pop("format", None) != FORMAT:
                    raise refusal
                runs = [Run(**run) for run in json.loads(notes.pop("runs"))]
                return cls({name: file.get_tensor(name) for name in names}, runs, notes)
        except SafetensorError:
            raise refusal from None
