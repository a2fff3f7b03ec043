import os
import subprocess
import sys

import pytest


@pytest.fixture
def python():
    """Run a fresh interpreter that must succeed. A variable given as None is unset."""

    def run(*arguments, **variables):
        environment = {k: str(v) for k, v in (os.environ | variables).items() if v is not None}
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    return run
