"""The one training loop."""

import copy
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from types import MappingProxyType

import torch
from torch import Tensor, nn

from nonet.arrays import Array
from nonet.training.checkpoint import Checkpoint, Run
from nonet.training.muon import Optimiser
from nonet.vision.picture import limit_threads

type Batch = tuple[Array, Array]  # inputs and targets
type Loss = Callable[[Tensor, Tensor], dict[str, Tensor]]  # terms to sum; some may have no gradient

WARM_UP = 60  # steps; the optimiser's state is not saved, so a resumed run warms up too
COOL_DOWN = 0.7  # the share of a run over which the rate falls to nothing
AVERAGING = 0.02  # every fourth step: the weights that ship are a mean over about 200 steps
SAVE_EVERY = 90  # seconds


@dataclass
class Progress:
    run: Run
    training: dict[str, float]  # mean losses since the last report
    validation: dict[str, float]

    def __str__(self) -> str:
        losses = ", ".join(
            f"{name} {loss:.4f} ({self.validation[name]:.4f})"
            for name, loss in self.training.items()
        )
        return f"step {self.run.done:,} of {self.run.steps:,}; loss (held out): {losses}"


def use_cores(jobs: int | None) -> None:
    limit_threads()  # the pictures that examples are made from are too small to share out
    if jobs:
        torch.set_num_threads(jobs)


def _device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _has_bfloat16() -> bool:
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported())
    return torch.backends.cpu.get_cpu_capability() == "AVX512"


def _losses(network: nn.Module, loss: Loss, batch: Batch) -> dict[str, Tensor]:
    device = _device()
    inputs, targets = (torch.from_numpy(array).to(device) for array in batch)
    with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16()):
        outputs = network(inputs)
    return loss(outputs.float(), targets)


def _means(losses: Iterable[dict[str, Tensor]]) -> dict[str, float]:
    values = defaultdict(list)
    for terms in losses:
        for name, term in terms.items():
            values[name].append(term.item())
    return {name: fmean(terms) for name, terms in values.items()}


def fit(
    network: nn.Module,
    loss: Loss,
    batches: Iterator[Batch],
    validation: Sequence[Batch],
    rate: float,
    runs: list[Run],
    path: Path,
    *,
    every: int | None = None,
    notes: Mapping[str, str] = MappingProxyType({}),
) -> Iterator[Progress]:
    """Finish the last of `runs`, reporting each time the averaged weights are saved to `path`.

    That is every so many steps, or else by the clock. `notes` are saved with the weights.
    """
    network.to(_device(), memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    average = copy.deepcopy(network).eval()
    precision = torch.bfloat16 if _has_bfloat16() else torch.float32
    optimiser = Optimiser(network.named_parameters(), precision)
    run, first = runs[-1], runs[-1].done
    recent: list[dict[str, Tensor]] = []
    saved, clock = time.monotonic(), time.process_time()

    for step in range(first, run.steps):
        terms = _losses(network, loss, next(batches))
        network.zero_grad()
        torch.stack(list(terms.values())).sum().backward()  # type: ignore[no-untyped-call]
        if not nn.utils.clip_grad_norm_(network.parameters(), 3.0, foreach=True).isfinite():
            raise ValueError(f"training diverged at step {step + 1:,}: try a lower --rate")
        warmth = min(1, (step - first + 1) / min(WARM_UP, run.steps / 4))
        optimiser.step(rate * warmth * min(1, (1 - step / run.steps) / COOL_DOWN))
        recent.append({name: term.detach() for name, term in terms.items()})
        run.done = step + 1

        if step % 4 == 0:
            share = max(AVERAGING, 16 / (step + 16))  # early weights are not worth remembering
            pairs = zip(average.state_dict().values(), network.state_dict().values(), strict=True)
            for mean, weight in pairs:
                if mean.is_floating_point():
                    mean.lerp_(weight, share)

        due = run.done % every == 0 if every else time.monotonic() - saved > SAVE_EVERY
        if due or run.done == run.steps:
            run.minutes += (time.process_time() - clock) / 60
            saved, clock = time.monotonic(), time.process_time()
            Checkpoint(average.state_dict(), runs, dict(notes)).save(path)
            with torch.no_grad():
                held_out = _means(_losses(average, loss, batch) for batch in validation)
            yield Progress(run, _means(recent), held_out)
            recent = []
