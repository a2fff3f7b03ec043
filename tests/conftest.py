import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of other people's pictures, digits and puzzles."""
    if "NONET_DATA" not in os.environ:
        pytest.skip("NONET_DATA is not set")
    return Path(os.environ["NONET_DATA"]).resolve()
