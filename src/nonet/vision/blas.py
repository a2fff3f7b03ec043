"""One BLAS thread while a picture is read, and the program's own setting afterwards.

NumPy and OpenCV each bring a pool. On matrices this small they only spin against each other, which
makes reading three times as slow.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_pools = cache(ThreadpoolController)
_lock, _limit, _readers = threading.Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The setting is process-wide, so the first reader in makes it and the last out undoes it."""
    global _readers
    with _lock:
        if not _readers:
            _limit.enter_context(_pools().limit(limits=1, user_api="blas"))
        _readers += 1
    try:
        yield
    finally:
        with _lock:
            _readers -= 1
            if not _readers:
                _limit.close()
