"""Files written whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def describe(error: Exception) -> str:
    """The cause alone, to follow a colon."""
    cause = getattr(error, "strerror", None) or str(error)
    return cause[:1].lower() + cause[1:]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A name to write to, with the same suffix. A failure leaves any older file as it was."""
    partial = path.with_name(f".nonet-{os.getpid()}-{id(path):x}{path.suffix}")
    try:
        yield partial
        partial.replace(path)
    except BrokenPipeError:  # of standard output, while this file was being written
        raise
    except OSError as error:
        raise OSError(f"cannot write {path}: {describe(error)}") from error
    finally:
        partial.unlink(missing_ok=True)
