"""One name for NumPy arrays. Docstrings give their shapes and meanings."""

from typing import Any

from numpy.typing import NDArray

type Array = NDArray[Any]
