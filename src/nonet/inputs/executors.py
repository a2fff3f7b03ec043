"""Executors that reach beyond this process."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any
from warnings import catch_warnings, filterwarnings

PATIENCE = 10  # seconds


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """A Dask cluster's executor, and how many tasks it runs at once."""
    import distributed

    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OSError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client, catch_warnings():
        filterwarnings("ignore", "Sending large graph")  # the workers share no disk, by design
        try:
            client.wait_for_workers(1, timeout=6 * PATIENCE)
        except TimeoutError:
            raise OSError(f"the Dask scheduler at {address} has no workers") from None
        # Not pure: two copies of a picture are two tasks, and nothing need hash their bytes.
        yield client.get_executor(pure=False), sum(client.nthreads().values())
