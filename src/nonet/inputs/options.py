"""How to answer a batch of inputs."""

from dataclasses import dataclass, field

from nonet.known import Known
from nonet.result import Result, Status
from nonet.solver import Method, solve_many


@dataclass(frozen=True)
class Options:
    known: Known = field(default_factory=Known)
    method: Method = Method.LANES
    count: int | None = None  # count solutions, up to so many
    jobs: int | None = None  # cores; None for all

    def counted(self, result: Result) -> Result:
        if self.count and result.givens and result.status is not Status.UNSURE:
            batch = solve_many(
                [result.givens], limit=self.count, variant=self.known.variant, method=self.method
            )
            result.count = int(batch.counts[0])
        return result
